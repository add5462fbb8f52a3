# Reads and checks the files. It is a module of its own because an output that fails its precondition stops all that
# depends on it, so a faulty catalog plans nothing.

variable "directory" {
  type = string
}

locals {
  # Hidden files are those of editors and other tools.
  files = [
    for name in fileset(var.directory, "**") : "${var.directory}/${name}"
    if can(regex("(?i)\\.ya?ml$", name)) && !can(regex("(^|/)\\.", name))
  ]
  texts = { for name in local.files : name => replace(trimprefix(file(name), "\uFEFF"), "\r\n", "\n") if can(file(name)) }

  # yamldecode refuses a file that has only comments.
  filled    = { for file, text in local.texts : file => text if can(regex("(?m)^[ \\t]*[^#\\s]", text)) }
  documents = { for file, text in local.filled : file => try(yamldecode(text), null) }

  sections = flatten([
    for file, document in local.documents : [
      for name in try(keys(document), []) : { file = file, name = name, body = document[name] }
    ]
  ])

  entries = flatten([
    for section in local.sections : [
      for key in try(keys(section.body), []) : {
        file    = section.file
        section = section.name
        key     = key
        id      = trimsuffix(replace(key, "/^(?i)andyx:///", ""), "/")
        body    = section.body[key]
        where   = "${section.file}: ${jsonencode(key)} in ${section.name}"
      }
    ] if contains(keys(local.schema), section.name)
  ])

  by_id = {
    for section in keys(local.schema) :
    section => { for entry in local.entries : entry.id => entry... if entry.section == section }
  }
}
