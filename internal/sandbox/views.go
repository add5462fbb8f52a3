package sandbox

type tenantView struct {
	identity
	IsActive bool `json:"isActive"`
	audit
}

// describedView is a product, a component or a topic.
type describedView struct {
	identity
	Description *string `json:"description"`
	audit
}

type producerView struct {
	identity
	Description  *string `json:"description"`
	InstanceType string  `json:"instanceType"`
	ipRanges
	audit
}

type subscriptionView struct {
	identity
	delivery
	ipRanges
	audit
}

type delivery struct {
	Type            string `json:"subscriptionType"`
	Mode            string `json:"subscriptionMode"`
	InitialPosition string `json:"initialPosition"`
}

type ipRanges struct {
	Public  []string `json:"publicIpRange"`
	Private []string `json:"privateIpRange"`
}

var anyAddress = ipRanges{Public: []string{"0.0.0.0"}, Private: []string{"0.0.0.0"}}

func show(o *object) *answer {
	switch o.kind {
	case Tenant:
		return ok(tenantView{o.identity, !o.inactive, o.audit})
	case Producer:
		return ok(producerView{o.identity, o.description, o.instanceType, anyAddress, o.audit})
	case Subscription:
		return ok(subscriptionView{o.identity, o.delivery, anyAddress, o.audit})
	default:
		return ok(describedView{o.identity, o.description, o.audit})
	}
}

type subscriptionEntry struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func showList(kind Kind, objects []*object) *answer {
	if kind == Subscription {
		return list(objects, func(o *object) subscriptionEntry { return subscriptionEntry{o.Name, o.delivery.Type} })
	}
	return list(objects, func(o *object) string { return o.Name })
}

// list answers [] rather than null when there are no items.
func list[T, V any](items []T, view func(T) V) *answer {
	views := make([]V, len(items))
	for i, item := range items {
		views[i] = view(item)
	}
	return ok(views)
}
