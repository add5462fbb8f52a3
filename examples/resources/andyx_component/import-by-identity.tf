import {
  to       = andyx_component.orders
  identity = { id = "default/shop/orders" }
}
