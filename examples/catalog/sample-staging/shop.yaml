# yaml-language-server: $schema=../catalog.schema.json
products:
  prod/shop:
    retention: { hard_ttl: 1d }

topics:
  prod/shop/orders/placed: { deletion_protection: null }
  prod/shop/orders/load-test:
