list "andyx_tenant" "all" {
  provider = andyx
  limit    = 10000
}
