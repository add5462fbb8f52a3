terraform import andyx_product.shop default/shop
