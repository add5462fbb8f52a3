list "andyx_topic" "all" {
  provider = andyx
  limit    = 10000

  config {
    scope_id = "default/shop"
  }
}
