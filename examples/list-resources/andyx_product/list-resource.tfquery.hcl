list "andyx_product" "all" {
  provider = andyx
  limit    = 10000

  config {
    scope_id = "default"
  }
}
