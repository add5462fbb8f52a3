# Add a remote backend before you use the workflow: a runner keeps no file between runs.

# Reads ANDYX_ENDPOINT, ANDYX_USERNAME and ANDYX_PASSWORD. It has no policy_file, because a plan
# that the policy stops cannot be reviewed. ci/apply.sh sets ANDYX_POLICY_FILE.
provider "andyx" {}

# Other teams keep their products in this tenant, and inherit its retention.
resource "andyx_tenant" "prod" {
  name      = "prod"
  retention = { hard_ttl = "90d" }
}

resource "andyx_product" "shop" {
  tenant_id = andyx_tenant.prod.id
  name      = "shop"
  retention = { hard_ttl = "30d" }
}

resource "andyx_component" "orders" {
  product_id            = andyx_product.shop.id
  name                  = "orders"
  authorization_enabled = true
}

resource "andyx_topic" "placed" {
  component_id = andyx_component.orders.id
  name         = "placed"
}
