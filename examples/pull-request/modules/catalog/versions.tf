terraform {
  # Provider functions need Terraform 1.8 or OpenTofu 1.7.
  required_version = ">= 1.7"

  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}
