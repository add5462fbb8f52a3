output "ids" {
  description = "The ids, by section and id. A resource that uses one waits for the object."
  value = {
    tenants       = { for id, tenant in andyx_tenant.this : id => tenant.id }
    products      = { for id, product in andyx_product.this : id => product.id }
    components    = { for id, component in andyx_component.this : id => component.id }
    topics        = { for id, topic in andyx_topic.this : id => topic.id }
    producers     = { for id, producer in andyx_producer.this : id => producer.id }
    subscriptions = { for id, subscription in andyx_subscription.this : id => subscription.id }
  }
}

output "uris" {
  description = "The andyx:// names, by section and id."
  value = {
    tenants       = { for id, tenant in andyx_tenant.this : id => tenant.uri }
    products      = { for id, product in andyx_product.this : id => product.uri }
    components    = { for id, component in andyx_component.this : id => component.uri }
    topics        = { for id, topic in andyx_topic.this : id => topic.uri }
    producers     = { for id, producer in andyx_producer.this : id => producer.uri }
    subscriptions = { for id, subscription in andyx_subscription.this : id => subscription.uri }
  }
}
