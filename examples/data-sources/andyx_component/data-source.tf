data "andyx_component" "orders" {
  id = "default/shop/orders"
}

output "retention_comes_from" {
  value = data.andyx_component.orders.effective.retention.source_id
}
