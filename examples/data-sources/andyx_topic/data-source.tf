data "andyx_topic" "placed" {
  id = "default/shop/orders/placed"
}

output "hard_ttl" {
  value = data.andyx_topic.placed.effective.retention.hard_ttl
}
