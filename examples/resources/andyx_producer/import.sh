terraform import andyx_producer.checkout default/shop/orders/placed/checkout
