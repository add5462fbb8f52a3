package sandbox

import "fmt"

type activityView struct {
	Name     string `json:"name"`
	Location string `json:"location"`
	IsActive bool   `json:"isActive"`
}

type producerActivityView struct {
	Key    *string `json:"key"`
	Tenant string  `json:"tenant"`
	activityView
	Instances int `json:"instancesCount"`
}

// SetConnected gives a producer or subscription that exists a client, or takes it away.
func (n *Node) SetConnected(kind Kind, id string, connected bool) error {
	if kind != Producer && kind != Subscription {
		return fmt.Errorf("a client connects to a producer or subscription, not to a %s", kind)
	}
	return n.change(kind, id, func(o *object) { o.connected = connected })
}

func (o *object) activity() activityView {
	return activityView{Name: o.Name, Location: o.parent.ref().name, IsActive: o.connected}
}

// listProducerActivities leaves out the producers without a client.
func (n *Node) listProducerActivities(*call) *answer {
	views := []producerActivityView{}
	for _, tenant := range n.store.root.children {
		tenant.walk(func(o *object) {
			if o.kind == Producer && o.connected {
				views = append(views, producerActivityView{Tenant: tenant.Name, activityView: o.activity(), Instances: 1})
			}
		})
	}
	return ok(views)
}

// listSubscriptionActivities lists the idle subscriptions too.
func (n *Node) listSubscriptionActivities(*call) *answer {
	views := []activityView{}
	n.store.root.walk(func(o *object) {
		if o.kind == Subscription {
			views = append(views, o.activity())
		}
	})
	return ok(views)
}
