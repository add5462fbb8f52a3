require "retail" {
  max_hard_ttl = "90d"
  min_ttl      = "1d"
}

# Only a block in an owner's accept file can accept a loss of that owner's data.
# Give each of these files a line in CODEOWNERS.
owner "retail" {
  name        = "@your-org/platform"
  accept_file = "accept/platform.hcl"
}

owner "retail/billing" {
  name        = "@your-org/billing"
  accept_file = "accept/billing.hcl"
}
