data "andyx_node" "this" {}

output "version" {
  value = data.andyx_node.this.version
}
