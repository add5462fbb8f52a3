# There is no fail_on, so drift fails on any warning. The step that decides on a page passes --fail-on danger.

require "prod" {
  max_hard_ttl = "90d"
  min_ttl      = "1d"
}

accept "undeclared" "prod/billing" {
  kinds  = ["producer", "subscription"]
  reason = "Billing's clients create their own producers and subscriptions."
}
