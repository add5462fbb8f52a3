locals {
  # These keys have four parts and those of local.topics have two, so they cannot collide.
  external_topics = { for id, topic in var.external_topics : trimprefix(id, "andyx://") => topic }

  external_subscriptions = merge([for id, topic in local.external_topics : {
    for name, subscription in topic.subscriptions : "${id}/${name}" => merge(subscription, { name = name, topic = id })
  }]...)

  external_levels = { for id, topic in local.external_topics : id => {
    for name, scope in {
      tenant    = split("/", id)[0]
      product   = join("/", slice(split("/", id), 0, 2))
      component = join("/", slice(split("/", id), 0, 3))
    } : name => { id = scope, required = contains(topic.required_tokens, scope) }
  } }
}

resource "andyx_subscription" "external" {
  for_each = local.external_subscriptions

  topic_id            = each.value.topic
  name                = each.value.name
  type                = each.value.type
  mode                = each.value.mode
  initial_position    = each.value.initial_position
  deletion_protection = var.product.deletion_protection

  lifecycle {
    precondition {
      condition     = !startswith(each.value.topic, "${andyx_product.this.id}/")
      error_message = "external_topics names ${each.value.topic}, which belongs to this product. Declare the subscription under that topic in product.components instead."
    }
  }
}
