data "andyx_inventory" "shop" {
  scope_id    = "default/shop"
  kinds       = ["component", "topic"]
  find_damage = true
}

output "components_without_a_hard_ttl" {
  value = [for id, effective in data.andyx_inventory.shop.effective : id if try(effective.retention.hard_ttl, null) == null]
}
