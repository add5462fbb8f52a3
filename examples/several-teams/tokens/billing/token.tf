resource "andyx_token" "billing" {
  scope_id      = "prod"
  roles         = ["consume"]
  description   = "billing"
  valid_for     = "90d"
  rotate_before = "14d"

  lifecycle {
    create_before_destroy = true
  }
}

output "credentials" {
  sensitive = true
  value     = { key = andyx_token.billing.key, secret = andyx_token.billing.secret }
}
