products:
  default/shop:
    description: The web shop
    retention: { hard_ttl: 30d }

components:
  default/shop/orders: { topic_auto_creation: false }

topics:
  default/shop/orders/placed: { deletion_protection: true }
  default/shop/orders/cancelled:

producers:
  default/shop/orders/placed/checkout: { access_mode: single }
