terraform {
  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}

# The password comes from ANDYX_PASSWORD.
provider "andyx" {
  endpoint = "http://localhost:6540"
  username = "admin"
}
