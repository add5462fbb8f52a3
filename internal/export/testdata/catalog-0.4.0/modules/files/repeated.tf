# yamldecode keeps only the last of two equal keys, so a slip would lose an object or a setting with no error.
# To see each key that was typed, this numbers them all ("topics~0000001:") and decodes the file again.
locals {
  key_end = "/(?m)([^\\s\"'\\\\])((?:\\\\?[\"'])*[ \\t]*:(?:[\\s,}]|$)|[\"']+[ \\t]*:)/"
  number  = "/~\\d{7}$/"
  numbered = {
    for file, text in local.filled : file => try(yamldecode(join("", [
      for i, part in split("\u0001", replace(text, local.key_end, "$1\u0001$2")) : i == 0 ? part : format("~%07d%s", i, part)
    ])), null)
  }

  typed_sections = flatten([
    for file, document in local.numbered : [
      for key in try(keys(document), []) : { file = file, name = replace(key, local.number, ""), body = document[key] }
    ]
  ])
  typed_entries = flatten([
    for section in local.typed_sections : [
      for key in try(keys(section.body), []) :
      { where = "${section.file}: ${jsonencode(replace(key, local.number, ""))}", section = section.name, body = section.body[key] }
    ]
  ])
  # The arguments of each object, and those within them.
  typed_maps = flatten([
    for entry in local.typed_entries : [
      for map in concat([entry.body], try(values(entry.body), [])) : { where = "${entry.where} in ${entry.section}", body = map }
      if can(keys(map))
    ]
  ])

  # Each list has one message for each key of a map, so a message that is there twice is about a repeated key.
  key_lists = concat(
    [[for s in local.typed_sections : "${s.file} has the key ${jsonencode(s.name)} more than once. Join the sections, or move one to a file of its own."]],
    [[for entry in local.typed_entries : "${entry.where} is in ${entry.section} more than once. Keep one."]],
    [
      for map in local.typed_maps : [
        for key in keys(map.body) :
        "${map.where} has the key ${jsonencode(replace(key, local.number, ""))} more than once. Keep one. If you commented an id out, do the same for its arguments."
      ]
    ],
  )

  repeated_keys = [
    [for messages in local.key_lists : [for message, times in { for m in messages : m => true... } : message if length(times) > 1]],
    [
      # In yamldecode, << overwrites the keys before it.
      for map in local.typed_maps : [
        for merge in keys(map.body) : [
          for key in keys(map.body) : "${map.where} has ${jsonencode(replace(key, local.number, ""))} before <<, which would overwrite it. Put << first."
          if try(tonumber(substr(key, -7, 7)) < tonumber(substr(merge, -7, 7)), false) &&
          contains([for merged in try(keys(map.body[merge]), []) : replace(merged, local.number, "")], replace(key, local.number, ""))
        ] if startswith(merge, "<<")
      ]
    ],
  ]
}
