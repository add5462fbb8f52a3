run "one_apply_creates_both_products" {
  module {
    source = "./tests/two-products"
  }

  variables {
    authorization_enabled = false
    always_issue          = []
  }

  assert {
    condition = module.finance.connections["subscription:default/store/orders/placed/invoicing"] == {
      tenant = "default", product = "store", component = "orders", topic = "placed", name = "invoicing"
      type   = "shared", mode = "resilient", initial_position = "latest"
    }
    error_message = "invoicing must get the names of store's topic and the settings of its own subscription."
  }

  assert {
    condition = module.store.connections["producer:orders/placed/checkout"] == {
      tenant = "default", product = "store", component = "orders", topic = "placed", name = "checkout", access_mode = "single"
    }
    error_message = "checkout must get its names and its access mode."
  }

  assert {
    condition     = [for tokens in output.token_keys : length(tokens)] == [0, 0]
    error_message = "No client needs a token while authorization is off."
  }
}

run "tokens_are_issued_while_authorization_is_off" {
  module {
    source = "./tests/two-products"
  }

  variables {
    authorization_enabled = false
    always_issue          = ["product", "component"]
  }

  assert {
    condition     = [for tokens in output.token_keys : join(",", keys(tokens))] == ["component,product", "component,product"]
    error_message = "Both clients must get a product token and a component token."
  }
}

run "tokens_that_no_level_needs_are_removed" {
  module {
    source = "./tests/two-products"
  }

  variables {
    authorization_enabled = false
    always_issue          = []
  }

  assert {
    condition     = [for tokens in output.token_keys : length(tokens)] == [0, 0]
    error_message = "A client kept a token that always_issue no longer asks for."
  }
}

run "tokens_are_issued_again" {
  module {
    source = "./tests/two-products"
  }

  variables {
    authorization_enabled = false
    always_issue          = ["product", "component"]
  }
}

run "turning_authorization_on_keeps_the_tokens" {
  module {
    source = "./tests/two-products"
  }

  variables {
    authorization_enabled = true
    always_issue          = []
    earlier_token_keys    = run.tokens_are_issued_again.token_keys
  }

  assert {
    condition     = output.token_keys == var.earlier_token_keys
    error_message = "A token that a client already has was replaced."
  }
}

run "the_subscribers_tokens_belong_to_the_topics_product" {
  module {
    source = "./tests/node"
  }

  variables {
    product_id = "default/store"
  }

  assert {
    condition     = data.andyx_inventory.product.subscription_ids == toset(["default/store/orders/placed/invoicing"])
    error_message = "The node does not hold the subscription of finance."
  }

  assert {
    condition     = length(data.andyx_inventory.product.token_ids) == 4
    error_message = "store must hold two tokens for checkout and two for invoicing."
  }
}

# Keep this run last: OpenTofu 1.11 skips the teardown of a module whose last run refers to another run.
run "always_issue_adds_nothing_where_authorization_is_on" {
  module {
    source = "./tests/two-products"
  }

  variables {
    authorization_enabled = true
    always_issue          = ["product", "component"]
  }

  assert {
    condition     = [for tokens in output.token_keys : length(tokens)] == [2, 2]
    error_message = "Each client must still have two tokens."
  }
}
