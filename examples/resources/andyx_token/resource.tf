resource "andyx_token" "checkout" {
  scope_id   = "default/shop/orders"
  roles      = ["produce"]
  issued_for = "checkout"

  # An apply in the last 14 days issues the next token, and leaves this one valid until it expires.
  valid_for     = "90d"
  rotate_before = "14d"

  # A change here issues a new token and revokes the old ones, such as after a leak.
  rotation_triggers = { generation = "1" }

  lifecycle {
    create_before_destroy = true
  }
}
