# What a catalog may hold. The provider checks the values themselves.

locals {
  schema = {
    tenants = {
      form     = "tenant"
      required = []
      keys = {
        active                = "flag"
        authorization_enabled = "flag"
        encryption_enabled    = "flag"
        product_auto_creation = "flag"
        retention             = "map"
        deletion_protection   = "flag"
      }
    }
    products = {
      form     = "tenant/product"
      required = []
      keys = {
        description             = "text"
        authorization_enabled   = "flag"
        component_auto_creation = "flag"
        retention               = "map"
        deletion_protection     = "flag"
      }
    }
    components = {
      form     = "tenant/product/component"
      required = []
      keys = {
        description                = "text"
        authorization_enabled      = "flag"
        enforce_schema_validation  = "flag"
        topic_auto_creation        = "flag"
        subscription_auto_creation = "flag"
        producer_auto_creation     = "flag"
        retention                  = "map"
        deletion_protection        = "flag"
      }
    }
    topics = {
      form     = "tenant/product/component/topic"
      required = []
      keys     = { description = "text", storage = "map", deletion_protection = "flag" }
    }
    producers = {
      form     = "tenant/product/component/topic/producer"
      required = ["access_mode"]
      keys     = { access_mode = "word", description = "text", deletion_protection = "flag" }
    }
    subscriptions = {
      form     = "tenant/product/component/topic/subscription"
      required = ["type"]
      keys     = { type = "word", mode = "word", initial_position = "word", deletion_protection = "flag" }
    }
  }

  nested_keys = {
    retention = { soft_ttl = "word", hard_ttl = "word" }
    storage = {
      write_buffer_size_bytes           = "number"
      max_write_buffer_number           = "number"
      max_write_buffer_size_to_maintain = "number"
      min_write_buffer_number_to_merge  = "number"
      max_background_compactions        = "number"
      max_background_flushes            = "number"
    }
  }

  expected = {
    flag   = "true or false"
    number = "a number"
    word   = "a single value"
    map    = "a map, such as { key: value }"
    text   = "text; put it in quotes, or YAML reads no as false and 1.10 as 1.1"
  }
}
