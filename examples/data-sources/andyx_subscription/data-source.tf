data "andyx_subscription" "billing" {
  id = "default/shop/orders/placed/billing"
}

output "soft_ttl" {
  value = data.andyx_subscription.billing.effective.retention.soft_ttl
}
