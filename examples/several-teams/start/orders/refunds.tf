resource "andyx_component" "refunds" {
  product_id = andyx_product.orders.id
  name       = "refunds"
  retention  = { hard_ttl = "30d" }
}

resource "andyx_topic" "refunded" {
  component_id = andyx_component.refunds.id
  name         = "refunded"
}
