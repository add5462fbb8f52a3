require "prod/billing/invoices" {
  max_hard_ttl = "60d"
  token        = true
}

require "prod/billing/refunds" {
  min_ttl = "100d"
}

require "Prod" {
  token = true
}
