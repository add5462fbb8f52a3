package provider_test

import (
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// fingerprintReads is the list of tenants, and the first of them.
const fingerprintReads = 2

func TestARefreshReadsEachRouteOnce(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, everything.hcl(n), dataSources(), `
		resource "andyx_topic" "many" {
			count = 20
			component_id = andyx_component.it.id
			name = "t${count.index}"
		}
		data "andyx_topic" "many" {
			count = 20
			id = andyx_topic.many[count.index].id
		}`)
	n.ResetRequests()
	cli.ReadOnlyPlan().Empty()
	seen := map[sandbox.Request]bool{}
	for _, request := range n.Requests() {
		equal(t, request.Path+" was asked for before", seen[request], false)
		seen[request] = true
	}
	const levels, topics, leaves = 3, 21, 2
	equal(t, "requests", len(seen), 3*levels+2*topics+leaves+fingerprintReads)
}

func TestNewTopicsCostOneRequestToPlanAndFourEachToCreate(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/orders")
	cli := acctest.NewCLI(t, n).Configure(`resource "andyx_topic" "many" {
		count = 20
		component_id = "default/shop/orders"
		name = "t${count.index}"
	}`)
	const versionClusterAndList = 3
	cli.ReadOnlyPlan("-out=saved").OK()
	equal(t, "requests to plan", len(n.Requests()), versionClusterAndList+fingerprintReads)
	n.ResetRequests()
	cli.Apply("saved").OK()
	equal(t, "requests to apply", len(n.Requests()), versionClusterAndList+fingerprintReads+20*4)
}
