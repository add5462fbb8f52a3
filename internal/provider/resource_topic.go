package provider

import "terraform-provider-andyx/internal/andyx"

var topicType = objectType{
	kind:      andyx.Topic,
	doc:       "A topic: a stream of messages. It inherits its retention and authorization from the levels above it.",
	arguments: []argument{descriptionArgument(), storageArgument()},
}
