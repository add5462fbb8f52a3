locals {
  problems = flatten([local.file_problems, local.repeated_keys, local.id_problems, local.key_problems])

  unreadable = [for file, text in local.filled : file if !can(yamldecode(text))]
  # This fails on purpose: only yamldecode's own error has the line, and only the message below has the file.
  syntax_errors = [for file in local.unreadable : yamldecode(local.filled[file])]

  file_problems = [
    [for file in setsubtract(local.files, keys(local.texts)) : "${file} is not UTF-8 text. Save it as UTF-8; the > of Windows PowerShell writes UTF-16."],
    [
      for file in local.unreadable :
      "${file} is not valid YAML for Terraform. Correct the line that the error from yamldecode names. A file can have only one document, and << only one anchor."
    ],
    [
      for file, document in local.documents : "${file} is not a map. Start it with a section, such as \"topics:\"."
      if document != null && !can(keys(document))
    ],
    [
      for section in local.sections :
      "${section.file} has the unknown key ${jsonencode(section.name)}. Use one of ${join(", ", keys(local.schema))}. An anchor goes on the first object that uses it."
      if !contains(keys(local.schema), section.name)
    ],
    [
      for section in local.sections : "${section.file}: ${section.name} is not a map. Write each id with a colon after it, and no dash before it."
      if section.body != null && !can(keys(section.body))
    ],
  ]

  id_problems = [
    [
      for entry in local.entries : "${entry.where} is not an id of that kind. Write it as ${local.schema[entry.section].form}."
      if replace(entry.id, "/[^/]+/", "x") != replace(local.schema[entry.section].form, "/[^/]+/", "x")
    ],
    [
      for section, ids in local.by_id : [
        for id, entries in ids : "${jsonencode(id)} is in ${section} more than once: in ${join(" and ", entries[*].file)}. Keep one."
        if length(entries) > 1
      ]
    ],
    [
      # Only a tenant's id has no slash, so only that can be read as something other than text.
      for entry in local.entries : "${entry.where} is not what the file says: YAML reads no as false and 007 as 7. Put the name in quotes."
      if entry.section == "tenants" && can(regex("^(true|false|-?[\\d.]+)$", entry.key)) &&
      !can(regex("(^|[\\s{,\"'])\\Q${entry.key}\\E[\"']? *:", local.texts[entry.file]))
    ],
  ]

  # Each key of each object, nested ones too, beside the keys that may stand in its place.
  settings = flatten([
    for entry in local.entries : [
      for key in try(keys(entry.body), []) : [
        { where = entry.where, path = key, key = key, value = entry.body[key], allowed = local.schema[entry.section].keys },
        [
          for inner in try(keys(entry.body[key]), []) :
          { where = entry.where, path = "${key}.${inner}", key = inner, value = entry.body[key][inner], allowed = local.nested_keys[key] }
          if contains(keys(local.nested_keys), key)
        ],
      ]
    ]
  ])

  key_problems = [
    [
      for entry in local.entries : "${entry.where} has a value that is not a map. Write its arguments as { key: value }, or nothing, with a space after each colon."
      if entry.body != null && !can(keys(entry.body))
    ],
    [
      for entry in local.entries : [
        for key in local.schema[entry.section].required : "${entry.where} lacks the key ${jsonencode(key)}, which has no default. Add it."
        if try(entry.body[key], null) == null
      ]
    ],
    [
      for setting in local.settings :
      "${setting.where} has the unknown key ${jsonencode(setting.path)}. Use one of ${join(", ", keys(setting.allowed))}."
      if !can(setting.allowed[setting.key])
    ],
    [
      for setting in local.settings :
      "${setting.where} has ${setting.path} = ${jsonencode(setting.value)}. It must be ${local.expected[setting.allowed[setting.key]]}."
      if setting.value != null && !lookup({
        flag   = can(tobool(setting.value))
        number = can(tonumber(setting.value))
        word   = can(tostring(setting.value))
        map    = can(keys(setting.value))
        text   = try(tostring(setting.value) == setting.value, false)
      }, lookup(setting.allowed, setting.key, ""), true)
    ],
  ]
}
