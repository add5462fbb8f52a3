package client

import (
	"net/http"

	"terraform-provider-andyx/internal/andyx"
)

// facet is one of the routes below an object, or below the node.
type facet string

const (
	facetSelf       facet = ""
	facetSettings   facet = "/settings"
	facetRetentions facet = "/retentions"
	facetTokens     facet = "/tokens"
	facetVersion    facet = "/node/version"
	facetRole       facet = "/node/users/role"
	facetCluster    facet = "/clusters"
)

// facetOf is the list of an object's children of one kind.
func facetOf(kind andyx.Kind) facet { return facet("/" + kind.String() + "s") }

// target is something that can be read.
type target struct {
	path  andyx.Path
	facet facet
}

// listOf is the list that names the object.
func listOf(path andyx.Path) target { return target{path.Parent(), facetOf(path.Kind())} }

func (t target) route() string {
	var route string
	for _, level := range t.path.Lineage() {
		route += string(facetOf(level.Kind())) + "/" + andyx.Escape(level.Name())
	}
	return route + string(t.facet)
}

func (t target) request(method string) request {
	return request{method: method, route: t.route(), secret: t.facet == facetCluster}
}

func deleteRequest(path andyx.Path) request {
	if path.Kind() <= andyx.Product {
		return target{path, "/delete"}.request(http.MethodDelete)
	}
	return target{path, facetSelf}.request(http.MethodDelete)
}
