resource "andyx_tenant" "retail" {
  name                  = "retail"
  product_auto_creation = false
  retention             = { hard_ttl = "90d" }
  deletion_protection   = true
}
