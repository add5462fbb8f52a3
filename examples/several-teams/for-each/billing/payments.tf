import {
  to = andyx_component.payments
  id = "prod/orders/payments"
}

resource "andyx_component" "payments" {
  product_id = "prod/orders"
  name       = "payments"
}
