terraform import andyx_topic.placed default/shop/orders/placed
