removed {
  from = andyx_component.refunds

  lifecycle {
    destroy = false
  }
}

removed {
  from = andyx_topic.refunded

  lifecycle {
    destroy = false
  }
}
