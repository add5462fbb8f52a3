resource "andyx_component" "this" {
  for_each = toset(["carts"])

  product_id = andyx_product.orders.id
  name       = each.key
}
