module "files" {
  source    = "./modules/files"
  directory = var.directory
}

locals {
  # Terraform walks a for_each value again for every instance, so it holds only the id of each parent.
  parents   = module.files.parents
  arguments = module.files.arguments

  # A parent that is found here is a reference. Any other stays a literal id.
  tenant_ids    = { for id, tenant in andyx_tenant.this : id => tenant.id }
  product_ids   = { for id, product in andyx_product.this : id => product.id }
  component_ids = { for id, component in andyx_component.this : id => component.id }
  topic_ids     = { for id, topic in andyx_topic.this : id => topic.id }
}

resource "andyx_tenant" "this" {
  for_each = local.parents.tenants

  name = each.key

  active                = lookup(local.arguments.tenants[each.key], "active", null)
  authorization_enabled = lookup(local.arguments.tenants[each.key], "authorization_enabled", null)
  encryption_enabled    = lookup(local.arguments.tenants[each.key], "encryption_enabled", null)
  product_auto_creation = lookup(local.arguments.tenants[each.key], "product_auto_creation", null)
  retention             = lookup(local.arguments.tenants[each.key], "retention", null)
  deletion_protection   = lookup(local.arguments.tenants[each.key], "deletion_protection", null)
}

resource "andyx_product" "this" {
  for_each = local.parents.products

  tenant_id = try(local.tenant_ids[each.value], each.value)
  name      = trimprefix(each.key, "${each.value}/")

  description             = lookup(local.arguments.products[each.key], "description", null)
  authorization_enabled   = lookup(local.arguments.products[each.key], "authorization_enabled", null)
  component_auto_creation = lookup(local.arguments.products[each.key], "component_auto_creation", null)
  retention               = lookup(local.arguments.products[each.key], "retention", null)
  deletion_protection     = lookup(local.arguments.products[each.key], "deletion_protection", null)
}

resource "andyx_component" "this" {
  for_each = local.parents.components

  product_id = try(local.product_ids[each.value], each.value)
  name       = trimprefix(each.key, "${each.value}/")

  description                = lookup(local.arguments.components[each.key], "description", null)
  authorization_enabled      = lookup(local.arguments.components[each.key], "authorization_enabled", null)
  enforce_schema_validation  = lookup(local.arguments.components[each.key], "enforce_schema_validation", null)
  topic_auto_creation        = lookup(local.arguments.components[each.key], "topic_auto_creation", null)
  subscription_auto_creation = lookup(local.arguments.components[each.key], "subscription_auto_creation", null)
  producer_auto_creation     = lookup(local.arguments.components[each.key], "producer_auto_creation", null)
  retention                  = lookup(local.arguments.components[each.key], "retention", null)
  deletion_protection        = lookup(local.arguments.components[each.key], "deletion_protection", null)
}

resource "andyx_topic" "this" {
  for_each = local.parents.topics

  component_id = try(local.component_ids[each.value], each.value)
  name         = trimprefix(each.key, "${each.value}/")

  description         = lookup(local.arguments.topics[each.key], "description", null)
  storage             = lookup(local.arguments.topics[each.key], "storage", null)
  deletion_protection = lookup(local.arguments.topics[each.key], "deletion_protection", null)
}

resource "andyx_producer" "this" {
  for_each = local.parents.producers

  topic_id = try(local.topic_ids[each.value], each.value)
  name     = trimprefix(each.key, "${each.value}/")

  access_mode         = lookup(local.arguments.producers[each.key], "access_mode", null)
  description         = lookup(local.arguments.producers[each.key], "description", null)
  deletion_protection = lookup(local.arguments.producers[each.key], "deletion_protection", null)
}

resource "andyx_subscription" "this" {
  for_each = local.parents.subscriptions

  topic_id = try(local.topic_ids[each.value], each.value)
  name     = trimprefix(each.key, "${each.value}/")

  type                = lookup(local.arguments.subscriptions[each.key], "type", null)
  mode                = lookup(local.arguments.subscriptions[each.key], "mode", null)
  initial_position    = lookup(local.arguments.subscriptions[each.key], "initial_position", null)
  deletion_protection = lookup(local.arguments.subscriptions[each.key], "deletion_protection", null)
}
