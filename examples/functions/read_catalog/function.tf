variable "directory" { default = "catalog" }

output "topics" {
  value = provider::andyx::read_catalog(var.directory, null, null).topics
}
