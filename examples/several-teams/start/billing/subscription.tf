resource "andyx_subscription" "sold" {
  topic_id         = "prod/shop/sales/sold"
  name             = "billing"
  type             = "failover"
  initial_position = "earliest"
}
