output "topics" {
  description = "Each topic's andyx:// name, by component/topic."
  value       = { for key, topic in andyx_topic.this : key => topic.uri }
}

output "required_tokens" {
  description = "The ids of each topic's levels that have authorization on, by component/topic. A subscriber passes them in external_topics."
  value = { for key, levels in local.own_levels : key => [
    for level in [levels.tenant, levels.product, levels.component] : level.id if level.required
  ] }
}

locals {
  # Taken from the resources, because the node decides a setting that the input leaves out.
  client_settings = merge(
    { for key, producer in andyx_producer.this : "producer:${key}" => { id = producer.id, settings = { access_mode = producer.access_mode } } },
    { for key, subscription in merge(andyx_subscription.this, andyx_subscription.external) : "subscription:${key}" => {
      id       = subscription.id
      settings = { type = subscription.type, mode = subscription.mode, initial_position = subscription.initial_position }
    } },
  )
}

output "connections" {
  description = "The names and settings that each client must connect with, under the same keys as credentials."
  value = { for key, client in local.client_settings : key => merge(
    zipmap(["tenant", "product", "component", "topic", "name"], split("/", client.id)),
    client.settings,
  ) }
}

output "credentials" {
  description = "Each client's keys and secrets by level, under producer:TOPIC/name or subscription:TOPIC/name. TOPIC is component/topic, or the id of an external topic."
  sensitive   = true
  value = { for client in keys(local.clients) : client => {
    for key, token in local.tokens : token.level => { key = andyx_token.this[key].key, secret = andyx_token.this[key].secret }
    if token.client == client
  } }
}
