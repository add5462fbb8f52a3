list "andyx_producer" "all" {
  provider = andyx
  limit    = 10000

  config {
    scope_id = "default/shop/orders"
  }
}
