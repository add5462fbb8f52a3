variable "directory" {
  type    = string
  default = "catalog"
}

locals {
  catalog = provider::andyx::read_catalog(var.directory, null, { prod = "staging" })
}

output "topic_ids" {
  value = keys(local.catalog.topics)
}
