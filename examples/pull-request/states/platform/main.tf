# The teams keep their products in this tenant, and inherit its retention.
resource "andyx_tenant" "retail" {
  name      = "retail"
  retention = { hard_ttl = "90d" }
}
