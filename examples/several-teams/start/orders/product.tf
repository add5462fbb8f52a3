resource "andyx_product" "orders" {
  tenant_id = "prod"
  name      = "orders"
}
