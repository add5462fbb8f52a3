variable "tenant_id" {
  description = "An existing tenant, all of whose contents this configuration declares."
  type        = string
  default     = "default"
}

resource "andyx_product" "shop" {
  tenant_id = var.tenant_id
  name      = "shop"
  retention = { hard_ttl = "30d" }
}

resource "andyx_component" "orders" {
  product_id            = andyx_product.shop.id
  name                  = "orders"
  authorization_enabled = true
}

resource "andyx_topic" "placed" {
  component_id = andyx_component.orders.id
  name         = "placed"
}

resource "andyx_producer" "checkout" {
  topic_id    = andyx_topic.placed.id
  name        = "checkout"
  access_mode = "single"
}

resource "andyx_token" "checkout" {
  scope_id  = andyx_component.orders.id
  roles     = ["produce"]
  valid_for = "90d"
}

locals {
  declared = {
    product      = [andyx_product.shop.id]
    component    = [andyx_component.orders.id]
    topic        = [andyx_topic.placed.id]
    producer     = [andyx_producer.checkout.id]
    subscription = []
  }
  declared_tokens = [andyx_token.checkout.id]
}
