package sandbox

// Kind is a level of the node's hierarchy.
type Kind string

// The kinds, from the top down. Producers and subscriptions both belong to a topic.
const (
	Tenant       Kind = "tenant"
	Product      Kind = "product"
	Component    Kind = "component"
	Topic        Kind = "topic"
	Producer     Kind = "producer"
	Subscription Kind = "subscription"
)

var lineages = map[Kind][]Kind{
	Tenant:       {Tenant},
	Product:      {Tenant, Product},
	Component:    {Tenant, Product, Component},
	Topic:        {Tenant, Product, Component, Topic},
	Producer:     {Tenant, Product, Component, Topic, Producer},
	Subscription: {Tenant, Product, Component, Topic, Subscription},
}

// depth is the number of names in an id of this kind, and 0 for an unknown kind.
func (k Kind) depth() int { return len(lineages[k]) }

func (k Kind) hasSettings() bool { return k != Producer && k != Subscription }
