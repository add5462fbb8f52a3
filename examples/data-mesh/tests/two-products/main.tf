# Two products, of which finance consumes from store.

variable "authorization_enabled" {
  description = "Whether store and its component have authorization on."
  type        = bool
}

variable "always_issue" {
  type = set(string)
}

variable "earlier_token_keys" {
  description = "The token_keys of an earlier run. OpenTofu cannot refer to a run in an assertion."
  type        = any
  default     = null
}

locals {
  tenant = { id = "default", authorization_enabled = false }
}

module "store" {
  source = "../.."

  tenant = local.tenant
  tokens = { always_issue = var.always_issue }
  product = {
    name                  = "store"
    authorization_enabled = var.authorization_enabled
    components = {
      orders = {
        authorization_enabled = var.authorization_enabled
        topics                = { placed = { producers = { checkout = {} } } }
      }
    }
  }
}

module "finance" {
  source = "../.."

  tenant  = local.tenant
  tokens  = { always_issue = var.always_issue }
  product = { name = "finance", components = {} }

  external_topics = {
    (module.store.topics["orders/placed"]) = {
      required_tokens = module.store.required_tokens["orders/placed"]
      subscriptions   = { invoicing = { type = "shared", initial_position = "latest" } }
    }
  }
}

output "token_keys" {
  value = nonsensitive({ for client, tokens in merge(module.store.credentials, module.finance.credentials) : client => {
    for level, token in tokens : level => token.key
  } })
}
