package main

# The policy file can require a token at some level. This rule says at which level.
deny contains message if {
	some topic in input.topics
	topic.before == null
	component := concat("/", array.slice(split(topic.id, "/"), 0, 3))
	not component in topic.after.required_tokens
	message := sprintf("The new topic %s needs a token of its own component. Set authorization_enabled = true on %s.", [topic.id, component])
}

# Any other JSON, such as the plan itself, has no topics and would pass.
deny contains "The input is not the output of review --format json." if not input.format_version == "1"
