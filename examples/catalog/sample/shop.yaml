# yaml-language-server: $schema=../catalog.schema.json
tenants:
  prod:

products:
  prod/shop:
    description: The web shop
    retention: { hard_ttl: 30d }

components:
  prod/shop/orders: { topic_auto_creation: false }

topics:
  prod/shop/orders/placed: { deletion_protection: true }
  prod/shop/orders/cancelled:

producers:
  prod/shop/orders/placed/checkout: { access_mode: single }
