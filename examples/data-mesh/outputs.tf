output "topics" {
  description = "Each topic's andyx:// name, by component/topic."
  value       = { for key, topic in andyx_topic.this : key => topic.uri }
}

output "credentials" {
  description = "Each client's keys and secrets by level, under producer:component/topic/name or subscription:component/topic/name."
  sensitive   = true
  value = { for client in keys(local.clients) : client => {
    for key, token in local.tokens : token.level => { key = andyx_token.this[key].key, secret = andyx_token.this[key].secret }
    if token.client == client
  } }
}
