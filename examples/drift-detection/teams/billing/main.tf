# The platform team's state holds the tenant.
resource "andyx_product" "billing" {
  tenant_id = "prod"
  name      = "billing"
}

resource "andyx_component" "invoices" {
  product_id = andyx_product.billing.id
  name       = "invoices"
}

resource "andyx_topic" "issued" {
  component_id = andyx_component.invoices.id
  name         = "issued"
}
