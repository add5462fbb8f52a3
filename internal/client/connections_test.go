package client_test

import (
	"reflect"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/sandbox"
)

func TestConnectionsNameTheActiveClientsOfEachTopicInOrder(t *testing.T) {
	n, node := start(t, client.Options{Username: "readonly", Password: "readonly"})
	for _, c := range []struct {
		kind        sandbox.Kind
		topic, name string
		connected   bool
	}{
		{sandbox.Producer, "placed", "web", true},
		{sandbox.Producer, "placed", "eu/checkout", true},
		{sandbox.Producer, "placed", "idle", false},
		{sandbox.Subscription, "placed", "billing", true},
		{sandbox.Subscription, "placed", "idle", false},
		{sandbox.Subscription, "paid", "audit", true},
		{sandbox.Subscription, "quiet", "idle", false},
	} {
		topic := orders.ID() + "/" + c.topic
		check(t, n.Connect(sandbox.Topic, orders.ID(), c.topic))
		check(t, n.Connect(c.kind, topic, c.name))
		check(t, n.SetConnected(c.kind, topic+"/"+c.name, c.connected))
	}
	n.ResetRequests()

	got, err := node.Connections(t.Context())
	check(t, err)
	want := andyx.Connections{
		placed: {Producers: []string{"eu/checkout", "web"}, Subscriptions: []string{"billing"}},
		mustPath(andyx.Topic, "default/shop/orders/paid"): {Producers: []string{}, Subscriptions: []string{"audit"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	if requests := n.Requests(); !slices.Equal(requests, []sandbox.Request{
		{Method: "GET", Path: "/api/v3/activities/producers"}, {Method: "GET", Path: "/api/v3/activities/subscriptions"},
	}) {
		t.Errorf("got the requests %v, want only the two lists", requests)
	}
}

func TestConnectionsThatCannotBeReadAreAnError(t *testing.T) {
	_, node := start(t, client.Options{Password: "wrong"})
	_, err := node.Connections(t.Context())
	says(t, err, "/activities/producers", "401")
}
