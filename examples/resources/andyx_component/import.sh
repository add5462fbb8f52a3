terraform import andyx_component.orders default/shop/orders
