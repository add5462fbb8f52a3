resource "andyx_product" "shop" {
  tenant_id = "prod"
  name      = "shop"
}

resource "andyx_component" "sales" {
  product_id = andyx_product.shop.id
  name       = "sales"
}

resource "andyx_topic" "sold" {
  component_id = andyx_component.sales.id
  name         = "sold"
}
