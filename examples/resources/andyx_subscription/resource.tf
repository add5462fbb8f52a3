resource "andyx_subscription" "billing" {
  topic_id         = "default/shop/orders/placed"
  name             = "billing"
  type             = "failover"
  initial_position = "latest"
}
