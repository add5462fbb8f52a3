fail_on = ["danger"]

require "prod" {
  max_hard_ttl = "90d"
  min_ttl      = "1d"
}

# To accept a loss, paste the accept block from the pull request's comment here, and give a reason.
