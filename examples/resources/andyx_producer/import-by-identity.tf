import {
  to       = andyx_producer.checkout
  identity = { id = "default/shop/orders/placed/checkout" }
}
