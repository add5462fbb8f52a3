package sandbox

import (
	"math/rand/v2"
	"time"
)

// seed adds what every node starts with.
func (n *Node) seed() {
	add := func(parent *object, kind Kind, name string) *object {
		o := n.defaultObject(kind, name)
		o.description = new("initial")
		return n.store.insert(parent, o)
	}
	// Clients know a node by this time, and a coarse clock could give two sandboxes the same.
	add(n.store.root, Tenant, "default").CreatedDate = timestamp{now().time.Add(-rand.N(time.Second))}
	add(n.store.root, Tenant, "public")
	system := add(n.store.root, Tenant, "system")

	for _, productName := range []string{"logging", "connections"} {
		product := add(system, Product, productName)
		for _, name := range []string{"storage", "producer", "consumer"} {
			component := add(product, Component, name)
			component.settings = encode(componentSettings{SubscriptionAutoCreation: true, ProducerAutoCreation: true})
			if productName == "connections" {
				add(component, Topic, "events")
			}
		}
	}
}

// defaultObject is an object as the node makes one by itself.
func (n *Node) defaultObject(kind Kind, name string) *object {
	o := &object{kind: kind, identity: identity{Name: name}, description: new(""), settings: n.defaultSettings(kind)}
	if kind == Producer {
		o.instanceType, o.description = "Multiple", new("Created automatically with the client request")
	}
	if kind == Subscription {
		o.delivery = delivery{subscriptionTypes[0], subscriptionModes[0], initialPositions[0]}
	}
	return o
}
