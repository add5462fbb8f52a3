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
          initial_position = optional(string)
        })), {})
      })), {})
    }))
  })
}

variable "tokens" {
  description = "How long the clients' tokens last, and how long before the end an apply replaces them."
  type        = object({ valid_for = optional(string, "90d"), rotate_before = optional(string, "14d") })
  default     = {}
}
