output "parents" {
  description = "The id of each object's parent, by section and id."
  value = {
    for section, ids in local.by_id :
    section => { for id, entries in ids : id => replace(id, "//?[^/]*$/", "") }
  }

  precondition {
    condition     = length(local.files) > 0
    error_message = "The directory ${jsonencode(var.directory)} does not exist, or has no .yaml or .yml file. Correct the module's directory."
  }

  # A failed export leaves an empty file, which must not mean "destroy everything".
  precondition {
    condition     = length(local.files) == 0 || length(local.problems) > 0 || length(local.sections) > 0
    error_message = "Every file in ${jsonencode(var.directory)} is empty, perhaps because an export failed. To empty the catalog on purpose, leave the line \"topics:\" in one of them."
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
