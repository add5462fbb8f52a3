terraform {
  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}

# Reads ANDYX_ENDPOINT, ANDYX_USERNAME and ANDYX_PASSWORD.
provider "andyx" {}

resource "andyx_product" "shop" {
  tenant_id = "default"
  name      = "shop"
  retention = { soft_ttl = "7d", hard_ttl = "30d" }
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

resource "andyx_subscription" "billing" {
  topic_id         = andyx_topic.placed.id
  name             = "billing"
  type             = "failover"
  initial_position = "latest"
}

data "andyx_topic" "placed" {
  id = andyx_topic.placed.id
}

output "effective" {
  description = "What applies to the topic, and where it comes from."
  value       = data.andyx_topic.placed.effective
}
