subscriptions:
  default/shop/orders/placed/billing: &billing { type: shared, initial_position: latest }
  default/shop/orders/cancelled/billing: *billing
