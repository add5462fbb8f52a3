resource "andyx_token" "checkout" {
  scope_id   = "default/shop/orders"
  roles      = ["produce"]
  issued_for = "checkout"

  # An apply in the last 14 days issues the next token. So does a change to the triggers.
  valid_for         = "90d"
  rotate_before     = "14d"
  rotation_triggers = { generation = "1" }

  lifecycle {
    create_before_destroy = true
  }
}
