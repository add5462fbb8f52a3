resource "andyx_producer" "checkout" {
  topic_id    = "default/shop/orders/placed"
  name        = "checkout"
  access_mode = "single"
}
