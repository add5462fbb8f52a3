locals {
  catalog = provider::andyx::read_catalog(var.directory, var.overrides, var.tenant_names)

  # Terraform walks a for_each value again for every instance, so it holds only the ids.
  ids = { for section, objects in local.catalog : section => { for id in keys(objects) : id => id } }
}

resource "andyx_tenant" "this" {
  for_each = local.ids.tenants

  name = local.catalog.tenants[each.key].name

  active                = local.catalog.tenants[each.key].active
  authorization_enabled = local.catalog.tenants[each.key].authorization_enabled
  encryption_enabled    = local.catalog.tenants[each.key].encryption_enabled
  product_auto_creation = local.catalog.tenants[each.key].product_auto_creation
  retention             = local.catalog.tenants[each.key].retention
  deletion_protection   = local.catalog.tenants[each.key].deletion_protection
}

resource "andyx_product" "this" {
  for_each = local.ids.products

  tenant_id = local.catalog.products[each.key].tenant_id
  name      = local.catalog.products[each.key].name

  description             = local.catalog.products[each.key].description
  authorization_enabled   = local.catalog.products[each.key].authorization_enabled
  component_auto_creation = local.catalog.products[each.key].component_auto_creation
  retention               = local.catalog.products[each.key].retention
  deletion_protection     = local.catalog.products[each.key].deletion_protection

  depends_on = [andyx_tenant.this]
}

resource "andyx_component" "this" {
  for_each = local.ids.components

  product_id = local.catalog.components[each.key].product_id
  name       = local.catalog.components[each.key].name

  description                = local.catalog.components[each.key].description
  authorization_enabled      = local.catalog.components[each.key].authorization_enabled
  enforce_schema_validation  = local.catalog.components[each.key].enforce_schema_validation
  topic_auto_creation        = local.catalog.components[each.key].topic_auto_creation
  subscription_auto_creation = local.catalog.components[each.key].subscription_auto_creation
  producer_auto_creation     = local.catalog.components[each.key].producer_auto_creation
  retention                  = local.catalog.components[each.key].retention
  deletion_protection        = local.catalog.components[each.key].deletion_protection

  depends_on = [andyx_tenant.this, andyx_product.this]
}

resource "andyx_topic" "this" {
  for_each = local.ids.topics

  component_id = local.catalog.topics[each.key].component_id
  name         = local.catalog.topics[each.key].name

  description         = local.catalog.topics[each.key].description
  storage             = local.catalog.topics[each.key].storage
  deletion_protection = local.catalog.topics[each.key].deletion_protection

  depends_on = [andyx_tenant.this, andyx_product.this, andyx_component.this]
}

resource "andyx_producer" "this" {
  for_each = local.ids.producers

  topic_id = local.catalog.producers[each.key].topic_id
  name     = local.catalog.producers[each.key].name

  access_mode         = local.catalog.producers[each.key].access_mode
  description         = local.catalog.producers[each.key].description
  deletion_protection = local.catalog.producers[each.key].deletion_protection

  depends_on = [andyx_tenant.this, andyx_product.this, andyx_component.this, andyx_topic.this]
}

resource "andyx_subscription" "this" {
  for_each = local.ids.subscriptions

  topic_id = local.catalog.subscriptions[each.key].topic_id
  name     = local.catalog.subscriptions[each.key].name

  type                = local.catalog.subscriptions[each.key].type
  mode                = local.catalog.subscriptions[each.key].mode
  initial_position    = local.catalog.subscriptions[each.key].initial_position
  deletion_protection = local.catalog.subscriptions[each.key].deletion_protection

  depends_on = [andyx_tenant.this, andyx_product.this, andyx_component.this, andyx_topic.this]
}
