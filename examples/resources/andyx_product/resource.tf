resource "andyx_product" "shop" {
  tenant_id   = "default"
  name        = "shop"
  description = "The web shop"
  retention   = { soft_ttl = "7d", hard_ttl = "30d" }
}
