resource "andyx_tenant" "retail" {
  name                  = "retail"
  authorization_enabled = true
}

resource "andyx_product" "shop" {
  tenant_id = andyx_tenant.retail.id
  name      = "shop"
}

resource "andyx_component" "orders" {
  product_id            = andyx_product.shop.id
  name                  = "orders"
  authorization_enabled = true
}

data "andyx_component" "orders" {
  id         = andyx_component.orders.id
  depends_on = [andyx_tenant.retail, andyx_product.shop]
}

locals {
  # for_each needs its keys in the plan, before the data source can be read, so they come from the resources.
  required_tokens = [
    for level in [andyx_tenant.retail, andyx_product.shop, andyx_component.orders] : level.id
    if level.authorization_enabled
  ]
}

resource "andyx_token" "checkout" {
  for_each = { for id in local.required_tokens : id => id }

  scope_id      = each.value
  roles         = ["produce"]
  description   = "checkout"
  valid_for     = "90d"
  rotate_before = "14d"

  lifecycle {
    create_before_destroy = true
  }
}

output "checkout_credentials" {
  sensitive = true
  value     = { for id, token in andyx_token.checkout : id => { key = token.key, secret = token.secret } }

  precondition {
    condition     = toset(keys(andyx_token.checkout)) == toset(data.andyx_component.orders.effective.required_tokens)
    error_message = "The tokens issued are not the ones that the node requires."
  }
}
