variable "deletion_protection" {
  description = "Tests set this to false, because they end by destroying what they created."
  type        = bool
  default     = true
}

resource "andyx_product" "shop" {
  tenant_id           = "default"
  name                = "shop"
  retention           = { hard_ttl = "30d" }
  deletion_protection = var.deletion_protection
}

resource "andyx_component" "orders" {
  product_id          = andyx_product.shop.id
  name                = "orders"
  deletion_protection = var.deletion_protection
}

resource "andyx_topic" "placed" {
  component_id        = andyx_component.orders.id
  name                = "placed"
  deletion_protection = var.deletion_protection
}

data "andyx_topic" "placed" {
  id = andyx_topic.placed.id
}
