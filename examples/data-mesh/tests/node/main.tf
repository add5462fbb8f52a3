# Reads back what the node holds, for the tests.

variable "product_id" {
  type = string
}

data "andyx_inventory" "product" {
  scope_id = var.product_id
}
