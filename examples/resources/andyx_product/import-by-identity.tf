import {
  to       = andyx_product.shop
  identity = { id = "default/shop" }
}
