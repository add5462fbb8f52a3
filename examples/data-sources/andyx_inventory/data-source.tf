data "andyx_inventory" "shop" {
  scope_id    = "default/shop"
  kinds       = ["component", "topic", "token"]
  find_damage = true
}

output "components_without_a_hard_ttl" {
  value = [for id, effective in data.andyx_inventory.shop.effective : id if try(effective.retention.hard_ttl, null) == null]
}

output "tokens_that_may_produce" {
  value = { for id, token in data.andyx_inventory.shop.tokens : id => token.expires_at if contains(token.roles, "produce") }
}
