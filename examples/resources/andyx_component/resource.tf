resource "andyx_component" "orders" {
  product_id            = "default/shop"
  name                  = "orders"
  authorization_enabled = true
  topic_auto_creation   = false

  # Replaces the product's policy as a whole.
  retention = { soft_ttl = "1d12h", hard_ttl = "2w" }
}
