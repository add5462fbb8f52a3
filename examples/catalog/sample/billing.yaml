# yaml-language-server: $schema=../catalog.schema.json
subscriptions:
  prod/shop/orders/placed/billing: &billing { type: shared, initial_position: latest }
  prod/shop/orders/cancelled/billing: *billing
