locals {
  # No name holds "/", so these keys cannot collide.
  topics = merge([for component_name, component in var.product.components : {
    for name, topic in component.topics : "${component_name}/${name}" => merge(topic, { name = name, component = component_name })
  }]...)

  producers = merge([for key, topic in local.topics : {
    for name, producer in topic.producers : "${key}/${name}" => merge(producer, { name = name, topic = key })
  }]...)

  subscriptions = merge([for key, topic in local.topics : {
    for name, subscription in topic.subscriptions : "${key}/${name}" => merge(subscription, { name = name, topic = key })
  }]...)
}

resource "andyx_product" "this" {
  tenant_id             = var.tenant.id
  name                  = var.product.name
  description           = var.product.description
  authorization_enabled = var.product.authorization_enabled
  retention             = var.product.retention
  deletion_protection   = var.product.deletion_protection
}

resource "andyx_component" "this" {
  for_each = var.product.components

  product_id            = andyx_product.this.id
  name                  = each.key
  description           = each.value.description
  authorization_enabled = each.value.authorization_enabled
  retention             = each.value.retention
  deletion_protection   = var.product.deletion_protection

  # Everything is declared, so no client needs to write to the node while an apply does.
  topic_auto_creation        = false
  producer_auto_creation     = false
  subscription_auto_creation = false
}

resource "andyx_topic" "this" {
  for_each = local.topics

  component_id        = andyx_component.this[each.value.component].id
  name                = each.value.name
  description         = each.value.description
  storage             = each.value.storage
  deletion_protection = var.product.deletion_protection
}

resource "andyx_producer" "this" {
  for_each = local.producers

  topic_id            = andyx_topic.this[each.value.topic].id
  name                = each.value.name
  access_mode         = each.value.access_mode
  deletion_protection = var.product.deletion_protection
}

resource "andyx_subscription" "this" {
  for_each = local.subscriptions

  topic_id            = andyx_topic.this[each.value.topic].id
  name                = each.value.name
  type                = each.value.type
  mode                = each.value.mode
  initial_position    = each.value.initial_position
  deletion_protection = var.product.deletion_protection
}
