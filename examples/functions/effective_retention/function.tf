# soft_ttl is "7d" and hard_ttl is null: the component's policy replaces the tenant's as a whole.
output "retention" {
  value = provider::andyx::effective_retention([{ hard_ttl = "30d" }, null, { soft_ttl = "1w" }])
}
