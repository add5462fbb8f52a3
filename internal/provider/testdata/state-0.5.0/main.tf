terraform {
  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}

resource "andyx_tenant" "it" {
  name                  = "retail"
  active                = false
  authorization_enabled = true
  encryption_enabled    = true
  product_auto_creation = false
  retention             = { soft_ttl = "1w", hard_ttl = "2w" }
  deletion_protection   = true
}

resource "andyx_product" "it" {
  tenant_id               = andyx_tenant.it.uri
  name                    = "shop"
  description             = "The web shop"
  authorization_enabled   = true
  component_auto_creation = true
  retention               = { hard_ttl = "168h" }
}

resource "andyx_component" "it" {
  product_id                 = andyx_product.it.id
  name                       = "orders"
  description                = "Orders"
  authorization_enabled      = true
  enforce_schema_validation  = true
  topic_auto_creation        = false
  subscription_auto_creation = false
  producer_auto_creation     = false
}

resource "andyx_topic" "it" {
  component_id = andyx_component.it.id
  name         = "placed"
  description  = "One for each order"
  storage      = { write_buffer_size_bytes = 5000000000, max_background_flushes = 2 }
}

resource "andyx_producer" "it" {
  topic_id    = andyx_topic.it.id
  name        = "checkout"
  access_mode = "Multiple"
  description = "The checkout"
}

resource "andyx_subscription" "it" {
  topic_id         = andyx_topic.it.id
  name             = "billing"
  type             = "shared"
  mode             = "NonResilient"
  initial_position = "latest"
}

resource "andyx_token" "it" {
  scope_id          = andyx_component.it.id
  roles             = ["produce", "consume"]
  description       = "For the checkout"
  issued_for        = "checkout"
  valid_for         = "90d"
  rotate_before     = "2w"
  rotation_triggers = { generation = "1" }
}
