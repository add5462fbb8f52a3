variable "topic_ids" {
  type    = set(string)
  default = ["production/shop/orders/placed"]
}

data "andyx_topic" "production" {
  for_each = { for id in var.topic_ids : id => id }
  id       = each.value

  # A postcondition fails the run.
  lifecycle {
    postcondition {
      condition     = length(self.effective.required_tokens) > 0
      error_message = "${self.id} is open to any client."
    }
  }
}

locals {
  max_days = 30
  kept_too_long = distinct([for topic in data.andyx_topic.production : topic.component_id
    if !try(topic.effective.retention.hard_ttl_minutes <= local.max_days * 24 * 60, false)
  ])
}

# A check only warns.
check "hard_ttl" {
  assert {
    condition     = length(local.kept_too_long) == 0
    error_message = "No hard TTL of at most ${local.max_days} days: ${join(", ", local.kept_too_long)}."
  }
}
