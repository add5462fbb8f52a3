package client

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// activity is a producer or subscription as the node's memory holds it.
type activity struct {
	Name     string `json:"name"`
	Location string `json:"location"`
	Active   bool   `json:"isActive"`
}

// Connections reads who is connected to each topic of the node, in two requests.
func (c *Client) Connections(ctx context.Context) (andyx.Connections, error) {
	producers, err := c.activeNames(ctx, routeProducerActivities)
	if err != nil {
		return nil, err
	}
	subscriptions, err := c.activeNames(ctx, routeSubscriptionActivities)
	if err != nil {
		return nil, err
	}
	connections := andyx.Connections{}
	for _, byTopic := range []map[andyx.Path][]string{producers, subscriptions} {
		for topic := range byTopic {
			connections[topic] = andyx.Connected{Producers: sortedNames(producers[topic]), Subscriptions: sortedNames(subscriptions[topic])}
		}
	}
	return connections, nil
}

func (c *Client) activeNames(ctx context.Context, route subroute) (map[andyx.Path][]string, error) {
	var activities []activity
	err := read(ctx, c, c.cached, target{subroute: route}, &activities, func(body []byte, into *[]activity) error {
		if json.Unmarshal(body, into) != nil || *into == nil ||
			slices.ContainsFunc(*into, func(a activity) bool { return a.Location == "" }) {
			return errors.New("it does not have the expected form")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	names := map[andyx.Path][]string{}
	for _, a := range activities {
		// A client can create a topic whose name has no URL. No walk reaches it, so nothing asks for its clients.
		if topic, err := andyx.ParsePath(andyx.Topic, a.Location); err == nil && a.Active {
			names[topic] = append(names[topic], a.Name)
		}
	}
	return names, nil
}

// sortedNames is never nil, which users would see as null.
func sortedNames(names []string) []string {
	sorted := append([]string{}, names...)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}
