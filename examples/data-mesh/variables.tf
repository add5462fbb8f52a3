variable "tenant" {
  description = "The tenant that holds the product: an andyx_tenant resource or data source, passed whole."
  type        = object({ id = string, authorization_enabled = bool })
}

variable "product" {
  description = "The data product. Each map is keyed by name; what is left out gets the provider's default."
  type = object({
    name                  = string
    deletion_protection   = optional(bool, false) # of the product and all in it but the tokens
    description           = optional(string)
    authorization_enabled = optional(bool, false)
    retention             = optional(object({ soft_ttl = optional(string), hard_ttl = optional(string) }))

    components = map(object({
      description           = optional(string)
      authorization_enabled = optional(bool, true)
      retention             = optional(object({ soft_ttl = optional(string), hard_ttl = optional(string) }))

      topics = optional(map(object({
        description = optional(string)
        storage     = optional(map(number))
        producers   = optional(map(object({ access_mode = optional(string, "single") })), {})
        subscriptions = optional(map(object({
          type             = optional(string, "failover")
          mode             = optional(string)
          initial_position = optional(string) # no default here, so that an existing subscription keeps its value
        })), {})
      })), {})
    }))
  })
}

variable "external_topics" {
  description = "Other products' topics that this product subscribes to, by the topic's id or andyx:// name."
  type = map(object({
    required_tokens = set(string) # the ids of the topic's levels that have authorization on
    subscriptions = map(object({
      type             = optional(string, "failover")
      mode             = optional(string)
      initial_position = string
    }))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for id in keys(var.external_topics) : can(regex("^[^/]+(/[^/]+){3}$", trimprefix(id, "andyx://")))])
    error_message = "Each key of external_topics must be a topic's full id, such as \"default/shop/orders/placed\"."
  }

  validation {
    condition = alltrue(flatten([for id, topic in var.external_topics : [
      for scope in topic.required_tokens : startswith(trimprefix(id, "andyx://"), "${scope}/")
    ]]))
    error_message = "required_tokens may hold only the ids of the topic's own tenant, product and component, such as \"default/shop/orders\"."
  }
}

variable "tokens" {
  description = "How the clients' tokens are issued and rotated."
  type = object({
    valid_for     = optional(string, "90d")
    rotate_before = optional(string, "14d")
    keep_previous = optional(bool)            # unless false, a scheduled rotation leaves the previous token valid until it expires
    always_issue  = optional(set(string), []) # the levels that get tokens even while their authorization is off
  })
  default = {}

  validation {
    condition     = length(setsubtract(var.tokens.always_issue, ["tenant", "product", "component"])) == 0
    error_message = "tokens.always_issue may hold only \"tenant\", \"product\" and \"component\"."
  }
}
