require "prod" {
  max_hard_ttl = "90d"
  min_ttl      = "1d"
}
