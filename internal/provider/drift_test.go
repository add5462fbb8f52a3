package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestAccEachChangeByHandShowsAndIsUndone(t *testing.T) {
	n := acctest.AnyNode(t)
	config := n.Provider() + everything.hcl(n)
	steps := []resource.TestStep{{Config: config}}
	// A settings PUT makes each omitted flag false, so each body differs from the configuration in one flag.
	for _, change := range []struct {
		kind        andyx.Kind
		route, body string
	}{
		{andyx.Tenant, "/activate", ""},
		{andyx.Tenant, "/settings", `{"isAuthorizationEnabled":true}`},
		{andyx.Tenant, "/settings", `{"isEncryptionEnabled":true}`},
		{andyx.Tenant, "/settings", `{"isAuthorizationEnabled":true,"isEncryptionEnabled":true,"isProductAutomaticCreationAllowed":true}`},
		{andyx.Product, "?description=", ""},
		{andyx.Product, "/settings", `{"isComponentAutomaticCreationAllowed":true}`},
		{andyx.Component, "/settings", `{"isAuthorizationEnabled":true}`},
		{andyx.Component, "/settings", `{"enforceSchemaValidation":true}`},
		{andyx.Component, "/settings", `{"isAuthorizationEnabled":true,"enforceSchemaValidation":true,"isTopicAutomaticCreationAllowed":true}`},
		{andyx.Component, "/settings", `{"isAuthorizationEnabled":true,"enforceSchemaValidation":true,"isSubscriptionAutomaticCreationAllowed":true}`},
		{andyx.Component, "/settings", `{"isAuthorizationEnabled":true,"enforceSchemaValidation":true,"isProducerAutomaticCreationAllowed":true}`},
		{andyx.Topic, "?description=other", ""},
	} {
		steps = append(steps, resource.TestStep{
			PreConfig:         func() { n.OutOfBand(http.MethodPut, stackRoute(n, change.kind)+change.route, change.body) },
			Config:            config,
			ConfigPlanChecks:  plans(plancheck.ResourceActionUpdate, address(change.kind)),
			ConfigStateChecks: everythingArrived(n),
		})
	}
	runSteps(t, steps...)
}

func TestAccRetentionChangedByHandIsDriftOfThatLevelAlone(t *testing.T) {
	n := acctest.AnyNode(t)
	config := n.Provider() + stack{andyx.Product: `retention = { hard_ttl = "30d" }`}.downTo(n, andyx.Component)
	steps := []resource.TestStep{{Config: config}}
	const thousandYears = 365000 * 24 * 60
	for _, change := range []struct {
		kind     andyx.Kind
		policies acctest.TTLs
	}{
		{andyx.Tenant, acctest.TTLs{acctest.Soft: 0}},
		{andyx.Component, acctest.TTLs{acctest.Soft: 600, acctest.Hard: -5}},
		{andyx.Product, acctest.TTLs{acctest.Hard: thousandYears}},
		{andyx.Product, acctest.TTLs{acctest.Hard: 0}},
		{andyx.Product, acctest.TTLs{acctest.Soft: 60}},
		{andyx.Product, nil},
	} {
		var checks []plancheck.PlanCheck
		for _, kind := range levelKinds {
			action := plancheck.ResourceActionNoop
			if kind == change.kind {
				action = plancheck.ResourceActionUpdate
			}
			checks = append(checks, plancheck.ExpectResourceAction(address(kind), action))
		}
		steps = append(steps, resource.TestStep{
			PreConfig:        func() { n.SetTTLs(stackID(n, change.kind), change.policies) },
			Config:           config,
			ConfigPlanChecks: before(checks...),
			ConfigStateChecks: []statecheck.StateCheck{
				nodeKeeps(n, andyx.Tenant, nil), nodeKeeps(n, andyx.Component, nil),
				nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Hard: 43200}),
			},
		})
	}
	runSteps(t, steps...)
}

func TestArgumentsThatOnlyOtherVersionsStoreDriftToo(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	config := n.Provider() + everything.hcl(n)
	runSteps(t, resource.TestStep{Config: config}, resource.TestStep{
		PreConfig: func() {
			n.OutOfBand(http.MethodPut, stackRoute(n, andyx.Product)+"/settings", `{"isAuthorizationEnabled":true}`)
			n.OutOfBand(http.MethodPut, stackRoute(n, andyx.Component)+"?description=other", "")
			n.OutOfBand(http.MethodPut, stackRoute(n, andyx.Topic)+"/settings", `{"maxWriteBufferNumber":9}`)
			for _, leaf := range andyx.Topic.Children() {
				kind := sandbox.Kind(leaf.String())
				n.Check(n.Remove(kind, stackID(n, leaf)))
				n.Check(n.Connect(kind, stackID(n, andyx.Topic), stackNames[leaf]))
			}
		},
		Config: config,
		ConfigPlanChecks: before(append(plans(plancheck.ResourceActionUpdate, product, component, topic).PreApply,
			plans(plancheck.ResourceActionDestroyBeforeCreate, producer, subscription).PreApply...)...),
		ConfigStateChecks: append(everythingArrived(n),
			nodeHolds(n, stackRoute(n, andyx.Product)+"/settings", `{"isComponentAutomaticCreationAllowed":true}`)),
	})
}

func TestAMissingObjectOrAncestorPlansACreate(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := n.Provider() + everything.hcl(n)
	runSteps(t, resource.TestStep{Config: config}, resource.TestStep{
		PreConfig:         func() { n.Check(n.Remove(sandbox.Producer, stackID(n, andyx.Producer))) },
		Config:            config,
		ConfigPlanChecks:  plans(plancheck.ResourceActionCreate, producer),
		ConfigStateChecks: everythingArrived(n),
	}, resource.TestStep{
		PreConfig:         func() { n.Check(n.Remove(sandbox.Tenant, n.Tenant)) },
		Config:            config,
		ConfigPlanChecks:  plans(plancheck.ResourceActionCreate, tenant, product, component, topic, producer, subscription),
		ConfigStateChecks: everythingArrived(n),
	})
}

func TestAMissingObjectOrAncestorDoesNotFailADestroy(t *testing.T) {
	for _, kind := range []andyx.Kind{andyx.Tenant, andyx.Product} {
		t.Run(kind.String(), func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			cli := applied(t, n, stack{}.hcl(n))
			n.Check(n.Remove(sandbox.Kind(kind.String()), stackID(n, kind)))
			cli.Apply("-destroy", "-refresh=false").Plans(all("delete"))
			equal(t, "resources in state", len(cli.State()), 0)
		})
	}
}

func TestCreatingUnderAMissingAncestorNamesIt(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(`resource "andyx_producer" "it" {
		topic_id = "default/none/orders/placed"
		name = "checkout"
		access_mode = "single"
	}`)
	failed := cli.Apply().Fails("Could not create producer", `product "default/none" does not exist`, "typing mistake")
	equal(t, "it speaks of data sources", strings.Contains(failed.Output, "data source"), false)
	equal(t, "resources in state", len(cli.State()), 0)
}
