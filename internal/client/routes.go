package client

import (
	"net/http"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// subroute is one of the routes below an object, or below the node.
type subroute string

const (
	routeSelf       subroute = ""
	routeSettings   subroute = "/settings"
	routeRetentions subroute = "/retentions"
	routeTokens     subroute = "/tokens"
	routeVersion    subroute = "/node/version"
	routeRole       subroute = "/node/users/role"
	routeCluster    subroute = "/clusters"

	// Their /count routes are never called: those read through the database context that writes share.
	routeProducerActivities     subroute = "/activities/producers"
	routeSubscriptionActivities subroute = "/activities/subscriptions"
)

// listRoute is the list of an object's children of one kind.
func listRoute(kind andyx.Kind) subroute { return subroute("/" + kind.String() + "s") }

// target is something that can be read.
type target struct {
	path     andyx.Path
	subroute subroute
}

// listOf is the list that names the object.
func listOf(path andyx.Path) target { return target{path.Parent(), listRoute(path.Kind())} }

func (t target) route() string {
	var route strings.Builder
	for _, level := range t.path.Lineage() {
		route.WriteString(string(listRoute(level.Kind())) + "/" + andyx.Escape(level.Name()))
	}
	return route.String() + string(t.subroute)
}

func (t target) request(method string) request {
	return request{method: method, route: t.route(), secret: t.subroute == routeCluster}
}

func deleteRequest(path andyx.Path) request {
	if path.Kind() <= andyx.Product {
		return target{path, "/delete"}.request(http.MethodDelete)
	}
	return target{path, routeSelf}.request(http.MethodDelete)
}
