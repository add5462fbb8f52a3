ephemeral "andyx_token" "smoke_test" {
  scope_id  = "default/shop/orders"
  roles     = ["produce", "consume"]
  valid_for = "15m"
}

resource "terraform_data" "smoke_test" {
  provisioner "local-exec" {
    command = "./smoke-test"
    environment = {
      TOKEN_KEY    = ephemeral.andyx_token.smoke_test.key
      TOKEN_SECRET = ephemeral.andyx_token.smoke_test.secret
    }
  }
}
