import {
  to       = andyx_topic.placed
  identity = { id = "default/shop/orders/placed" }
}
