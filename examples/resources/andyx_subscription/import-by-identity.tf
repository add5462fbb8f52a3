import {
  to       = andyx_subscription.billing
  identity = { id = "default/shop/orders/placed/billing" }
}
