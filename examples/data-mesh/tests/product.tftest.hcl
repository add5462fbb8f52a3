variables {
  tenant = { id = "default", authorization_enabled = false }
  product = {
    name                  = "mesh"
    authorization_enabled = true
    retention             = { hard_ttl = "30d" }
    components = {
      orders = {
        retention = { soft_ttl = "1d", hard_ttl = "1w" }
        topics = {
          placed = {
            storage       = { max_write_buffer_number = 8 }
            producers     = { checkout = {} }
            subscriptions = { billing = { type = "shared", initial_position = "earliest" } }
          }
        }
      }
      catalog = {
        authorization_enabled = false
        topics                = { prices = { producers = { importer = { access_mode = "multiple" } } } }
      }
    }
  }
}

run "the_plan_knows_every_topic_and_token" {
  command = plan

  assert {
    condition     = output.topics["orders/placed"] == "andyx://default/mesh/orders/placed"
    error_message = "The topic's name is not known in the plan."
  }

  assert {
    condition     = length(andyx_token.this) == 5
    error_message = "The two clients of orders need two tokens each, and the one of catalog needs one."
  }
}

run "each_client_gets_the_tokens_that_it_needs" {
  assert {
    condition     = toset(keys(output.credentials["subscription:orders/placed/billing"])) == toset(["product", "component"])
    error_message = "billing needs a token of the product and one of the component."
  }

  assert {
    condition     = andyx_token.this["producer:orders/placed/checkout:component"].issued_for == "checkout"
    error_message = "A component's token is for one client."
  }

  assert {
    condition     = andyx_topic.this["orders/placed"].storage.max_write_buffer_number == 8
    error_message = "The topic's storage is passed on."
  }
}

run "the_node_holds_the_product" {
  module {
    source = "./tests/node"
  }

  variables {
    product_id = "default/mesh"
  }

  assert {
    condition     = data.andyx_inventory.product.effective["default/mesh/catalog"].retention.hard_ttl == "30d"
    error_message = "catalog inherits the product's retention."
  }

  assert {
    condition     = data.andyx_inventory.product.effective["default/mesh/orders"].retention.hard_ttl == "7d"
    error_message = "orders overrides the product's retention."
  }

  assert {
    condition     = length(data.andyx_inventory.product.token_ids) == 5 && length(data.andyx_inventory.product.producer_ids) == 2
    error_message = "The node does not hold the declared tokens and producers."
  }
}
