data "andyx_product" "shop" {
  id = "default/shop"
}

output "own_retention" {
  value = data.andyx_product.shop.retention
}
