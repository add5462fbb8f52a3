import {
  to       = andyx_token.checkout
  identity = { id = "default/shop/orders/61f12326-2c46-4d6b-9176-416f95d5c8f5" }
}
