terraform {
  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}
