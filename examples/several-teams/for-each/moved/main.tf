moved {
  from = andyx_component.this["payments"]
  to   = andyx_component.payments
}

removed {
  from = andyx_component.payments

  lifecycle {
    destroy = false
  }
}
