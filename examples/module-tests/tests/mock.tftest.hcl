# Copy this block into your test file. Without it, a mock's id is a random word, which is not a valid parent id.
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
    defaults = { uri = "andyx://tenant" }
  }
  mock_data "andyx_product" {
    defaults = { tenant_id = "tenant", uri = "andyx://tenant/product" }
  }
  mock_data "andyx_component" {
    defaults = { product_id = "tenant/product", uri = "andyx://tenant/product/component" }
  }
  mock_data "andyx_topic" {
    defaults = { component_id = "tenant/product/component", uri = "andyx://tenant/product/component/topic" }
  }
  mock_data "andyx_producer" {
    defaults = { topic_id = "tenant/product/component/topic", uri = "andyx://tenant/product/component/topic/producer" }
  }
  mock_data "andyx_subscription" {
    defaults = { topic_id = "tenant/product/component/topic", uri = "andyx://tenant/product/component/topic/subscription" }
  }
}

run "the_topic_is_protected_by_default" {
  assert {
    condition     = andyx_topic.placed.deletion_protection
    error_message = "Orders must be protected from a destroy."
  }
}
