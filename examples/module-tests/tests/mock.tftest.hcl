# Copy this block into your test file. Without it, a mock's id is a random word, which is not a valid parent id,
# and a data source has no `effective`.
mock_provider "andyx" {
  mock_resource "andyx_tenant" {
    defaults = { id = "tenant", uri = "andyx://tenant" }
  }
  mock_resource "andyx_product" {
    defaults = { id = "tenant/product", uri = "andyx://tenant/product" }
  }
  mock_resource "andyx_component" {
    defaults = { id = "tenant/product/component", uri = "andyx://tenant/product/component" }
  }
  mock_resource "andyx_topic" {
    defaults = { id = "tenant/product/component/topic", uri = "andyx://tenant/product/component/topic" }
  }
  mock_resource "andyx_producer" {
    defaults = { id = "tenant/product/component/topic/producer", uri = "andyx://tenant/product/component/topic/producer" }
  }
  mock_resource "andyx_subscription" {
    defaults = { id = "tenant/product/component/topic/subscription", uri = "andyx://tenant/product/component/topic/subscription" }
  }
  mock_data "andyx_tenant" {
    defaults = {
      uri = "andyx://tenant"
      effective = {
        retention                 = { hard_ttl = "30d", hard_ttl_minutes = 43200, soft_ttl = null, soft_ttl_minutes = null, source = "tenant", source_id = "tenant", overridden = [] }
        required_tokens           = []
        tenant_active             = true, encryption_enabled = false, product_auto_creation = true, component_auto_creation = null
        enforce_schema_validation = null, topic_auto_creation = null, subscription_auto_creation = null, producer_auto_creation = null
      }
    }
  }
  mock_data "andyx_product" {
    defaults = {
      tenant_id = "tenant"
      uri       = "andyx://tenant/product"
      effective = {
        retention                 = { hard_ttl = "30d", hard_ttl_minutes = 43200, soft_ttl = null, soft_ttl_minutes = null, source = "tenant", source_id = "tenant", overridden = [] }
        required_tokens           = []
        tenant_active             = true, encryption_enabled = false, product_auto_creation = true, component_auto_creation = true
        enforce_schema_validation = null, topic_auto_creation = null, subscription_auto_creation = null, producer_auto_creation = null
      }
    }
  }
  mock_data "andyx_component" {
    defaults = {
      product_id = "tenant/product"
      uri        = "andyx://tenant/product/component"
      effective = {
        retention                 = { hard_ttl = "30d", hard_ttl_minutes = 43200, soft_ttl = null, soft_ttl_minutes = null, source = "tenant", source_id = "tenant", overridden = [] }
        required_tokens           = []
        tenant_active             = true, encryption_enabled = false, product_auto_creation = true, component_auto_creation = true
        enforce_schema_validation = false, topic_auto_creation = true, subscription_auto_creation = true, producer_auto_creation = true
      }
    }
  }
  mock_data "andyx_topic" {
    defaults = {
      component_id = "tenant/product/component"
      uri          = "andyx://tenant/product/component/topic"
      effective = {
        retention                 = { hard_ttl = "30d", hard_ttl_minutes = 43200, soft_ttl = null, soft_ttl_minutes = null, source = "tenant", source_id = "tenant", overridden = [] }
        required_tokens           = []
        tenant_active             = true, encryption_enabled = false, product_auto_creation = true, component_auto_creation = true
        enforce_schema_validation = false, topic_auto_creation = true, subscription_auto_creation = true, producer_auto_creation = true
      }
    }
  }
  mock_data "andyx_producer" {
    defaults = {
      topic_id = "tenant/product/component/topic"
      uri      = "andyx://tenant/product/component/topic/producer"
      effective = {
        retention                 = { hard_ttl = "30d", hard_ttl_minutes = 43200, soft_ttl = null, soft_ttl_minutes = null, source = "tenant", source_id = "tenant", overridden = [] }
        required_tokens           = []
        tenant_active             = true, encryption_enabled = false, product_auto_creation = true, component_auto_creation = true
        enforce_schema_validation = false, topic_auto_creation = true, subscription_auto_creation = true, producer_auto_creation = true
      }
    }
  }
  mock_data "andyx_subscription" {
    defaults = {
      topic_id = "tenant/product/component/topic"
      uri      = "andyx://tenant/product/component/topic/subscription"
      effective = {
        retention                 = { hard_ttl = "30d", hard_ttl_minutes = 43200, soft_ttl = null, soft_ttl_minutes = null, source = "tenant", source_id = "tenant", overridden = [] }
        required_tokens           = []
        tenant_active             = true, encryption_enabled = false, product_auto_creation = true, component_auto_creation = true
        enforce_schema_validation = false, topic_auto_creation = true, subscription_auto_creation = true, producer_auto_creation = true
      }
    }
  }
}

run "the_topic_is_protected_by_default" {
  assert {
    condition     = andyx_topic.placed.deletion_protection
    error_message = "Orders must be protected from a destroy."
  }

  assert {
    condition     = data.andyx_topic.placed.effective.retention.hard_ttl == "30d"
    error_message = "Orders must not be kept for ever."
  }
}
