resource "andyx_topic" "placed" {
  component_id = "default/shop/orders"
  name         = "placed"
  description  = "One message for each order"
  storage      = { max_write_buffer_number = 8 }
}
