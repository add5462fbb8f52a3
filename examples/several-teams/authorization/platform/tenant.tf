resource "andyx_tenant" "prod" {
  name                  = "prod"
  retention             = { hard_ttl = "90d" }
  authorization_enabled = true
}
