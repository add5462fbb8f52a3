variable "components" {
  type = map(object({
    authorization_enabled = optional(bool, true)
    retention             = optional(object({ soft_ttl = optional(string), hard_ttl = optional(string) }))
  }))
  default = { orders = {} }
}

resource "andyx_tenant" "production" {
  name = "production"
}

resource "andyx_product" "shop" {
  tenant_id = andyx_tenant.production.id
  name      = "shop"
  retention = { hard_ttl = "30d" }
}

locals {
  max_days = 30
  retention = { for name, component in var.components : name => provider::andyx::effective_retention([
    andyx_tenant.production.retention, andyx_product.shop.retention, component.retention,
  ]) }
}

resource "andyx_component" "all" {
  for_each = var.components

  product_id            = andyx_product.shop.id
  name                  = each.key
  authorization_enabled = each.value.authorization_enabled
  retention             = each.value.retention

  lifecycle {
    precondition {
      # Without a hard TTL the comparison fails, and so does the policy.
      condition     = try(local.retention[each.key].hard_ttl_minutes <= local.max_days * 24 * 60, false)
      error_message = "${each.key} needs a hard TTL of at most ${local.max_days} days."
    }
    precondition {
      condition = anytrue([
        andyx_tenant.production.authorization_enabled,
        andyx_product.shop.authorization_enabled,
        each.value.authorization_enabled,
      ])
      error_message = "The topics of ${each.key} would be open to any client."
    }
  }
}
