import {
  to = andyx_component.refunds
  id = "prod/orders/refunds"
}

resource "andyx_component" "refunds" {
  product_id = "prod/orders"
  name       = "refunds"
  retention  = { hard_ttl = "30d" }
}

import {
  to = andyx_topic.refunded
  id = "prod/orders/refunds/refunded"
}

resource "andyx_topic" "refunded" {
  component_id = andyx_component.refunds.id
  name         = "refunded"
}
