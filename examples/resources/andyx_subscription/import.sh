terraform import andyx_subscription.billing default/shop/orders/placed/billing
