# 2160
output "minutes" {
  value = provider::andyx::ttl_minutes("1d12h")
}
