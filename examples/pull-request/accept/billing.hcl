# To accept a loss for the billing team, paste the block from the pull request's comment here, and give a reason.

# Remove this block once the billing team has applied its product.
accept "unknown-policy-id" "prod/billing" {
  reason = "Billing creates its product after the first apply has created the tenant."
}
