output "ids" {
  description = "The ids, by section and id. A resource that uses one waits for the object."
  value       = local.ids
  depends_on  = [andyx_tenant.this, andyx_product.this, andyx_component.this, andyx_topic.this, andyx_producer.this, andyx_subscription.this]
}

output "uris" {
  description = "The andyx:// names, by section and id."
  value       = { for section, ids in local.ids : section => { for id in ids : id => "andyx://${id}" } }
  depends_on  = [andyx_tenant.this, andyx_product.this, andyx_component.this, andyx_topic.this, andyx_producer.this, andyx_subscription.this]
}
