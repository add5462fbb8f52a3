data "andyx_tenant" "default" {
  id = "default"
}

output "active" {
  value = data.andyx_tenant.default.active
}
