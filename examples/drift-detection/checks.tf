variable "retired_ids" {
  description = "Deleted objects, which v3.0.x lists for ever. What lies at and below them is left out."
  type        = set(string)
  default     = []
}

# These stand outside the checks, which would turn a failed read into a mere warning.
data "andyx_inventory" "tenant" {
  scope_id = var.tenant_id
}

data "andyx_inventory" "node" {
  kinds       = ["topic", "producer", "subscription"]
  find_damage = true
}

locals {
  tenant = data.andyx_inventory.tenant
  node   = data.andyx_inventory.node

  # By kind, because a producer and a subscription can share an id.
  found = {
    product      = local.tenant.product_ids
    component    = local.tenant.component_ids
    topic        = local.tenant.topic_ids
    producer     = local.tenant.producer_ids
    subscription = local.tenant.subscription_ids
  }

  retired_prefixes = [for id in var.retired_ids : "${trimsuffix(trimprefix(id, "andyx://"), "/")}/"]
  retired = [
    for id in setunion(local.tenant.token_ids, local.node.damaged_ids, values(local.found)...) : id
    if anytrue([for prefix in local.retired_prefixes : startswith("${id}/", prefix)])
  ]

  undeclared = flatten([for kind, ids in local.found : [
    for id in setsubtract(ids, concat(local.declared[kind], local.retired)) : "${kind} ${id}"
  ]])
  undeclared_tokens = setsubtract(local.tenant.token_ids, concat(local.declared_tokens, local.retired))

  # A damaged topic stops the node from starting, retired or not.
  damaged = setsubtract(local.node.damaged_ids, setsubtract(local.retired, local.node.topic_ids))
}

check "undeclared_objects" {
  assert {
    condition     = length(local.undeclared) == 0
    error_message = "Undeclared:\n  ${join("\n  ", local.undeclared)}"
  }
}

check "undeclared_tokens" {
  assert {
    condition     = length(local.undeclared_tokens) == 0
    error_message = "Undeclared live tokens:\n  ${join("\n  ", local.undeclared_tokens)}"
  }
}

check "damaged_objects" {
  assert {
    condition     = length(local.damaged) == 0
    error_message = "Damaged; do not restart the node before a damaged topic is repaired:\n  ${join("\n  ", local.damaged)}"
  }
}
