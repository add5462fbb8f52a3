variable "environment" {
  description = "The scripts in ci/ set this."
  type        = string
}

module "catalog" {
  source    = "../../modules/catalog"
  directory = "catalog"
  overrides = "overrides/${var.environment}"
}

# The scheduled apply issues a new token 10 days before this one expires. Deploy each new secret within that time.
resource "andyx_token" "invoicing" {
  scope_id      = module.catalog.ids.components["retail/billing/invoices"]
  roles         = ["produce"]
  valid_for     = "30d"
  rotate_before = "10d"
}

output "invoicing_token" {
  value     = { key = andyx_token.invoicing.key, secret = andyx_token.invoicing.secret }
  sensitive = true
}
