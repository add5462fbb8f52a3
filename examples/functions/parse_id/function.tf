# "orders"
output "component" {
  value = provider::andyx::parse_id("andyx://default/shop/orders/placed").component
}
