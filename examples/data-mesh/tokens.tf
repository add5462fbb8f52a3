locals {
  clients = merge(
    { for key, client in local.producers : "producer:${key}" => { name = client.name, topic = client.topic, role = "produce" } },
    { for key, client in local.subscriptions : "subscription:${key}" => { name = client.name, topic = client.topic, role = "consume" } },
    { for key, client in local.external_subscriptions : "subscription:${key}" => { name = client.name, topic = client.topic, role = "consume" } },
  )

  own_levels = { for key, topic in local.topics : key => {
    tenant    = { id = var.tenant.id, required = var.tenant.authorization_enabled }
    product   = { id = andyx_product.this.id, required = var.product.authorization_enabled }
    component = { id = andyx_component.this[topic.component].id, required = var.product.components[topic.component].authorization_enabled }
  } }

  levels = merge(local.own_levels, local.external_levels)

  # A client needs one token for each level that has authorization on. A token's key and arguments do not depend on
  # why it is issued, so one that always_issue made is kept when authorization goes on.
  tokens = merge([for key, client in local.clients : {
    for name, level in local.levels[client.topic] : "${key}:${name}" => merge(client, { client = key, level = name, scope_id = level.id })
    if level.required || contains(var.tokens.always_issue, name)
  }]...)
}

resource "andyx_token" "this" {
  for_each = local.tokens

  scope_id      = each.value.scope_id
  roles         = [each.value.role]
  issued_for    = each.value.level == "component" ? each.value.name : null
  description   = "${var.product.name} ${each.value.client}"
  valid_for     = var.tokens.valid_for
  rotate_before = var.tokens.rotate_before
  keep_previous = var.tokens.keep_previous

  lifecycle {
    create_before_destroy = true
  }
}
