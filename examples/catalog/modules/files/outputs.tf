output "parents" {
  description = "The id of each object's parent, by section and id."
  value = {
    for section, ids in local.by_id :
    section => { for id, entries in ids : id => replace(id, "//?[^/]*$/", "") }
  }

  precondition {
    condition     = length(local.files) > 0
    error_message = "The directory ${jsonencode(var.directory)} does not exist, or has no .yaml or .yml file. Correct the module's directory. To empty the catalog on purpose, leave an empty file there."
  }

  precondition {
    condition     = length(local.problems) == 0
    error_message = join("\n\n", local.problems)
  }
}

output "arguments" {
  description = "The arguments of each object, by section and id."
  value = {
    for section, ids in local.by_id :
    section => { for id, entries in ids : id => try(merge({}, entries[0].body), {}) }
  }
}
