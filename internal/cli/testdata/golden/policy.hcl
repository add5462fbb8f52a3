fail_on = ["danger", "hard-ttl-lost"]

require "prod/billing" {
  max_hard_ttl = "60d"
  min_ttl      = "14d"
}

require "prod/search" {
  max_hard_ttl = "90d"
  token        = true
}

require "Prod" {
  token = true
}

# Covers only some of the topics that the tenant's change reaches.
accept "retention-shortened" "prod/billing/invoices" {
  ttl    = "7d"
  reason = "Billing keeps its own archive."
}

accept "topics-opened" "prod/search" {
  reason = "The index is public."
}

accept "undeclared" "prod/orders" {
  kinds = ["producer", "subscription"]
}
