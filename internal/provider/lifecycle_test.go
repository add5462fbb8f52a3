package provider_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func everythingArrived(n *acctest.Node) []statecheck.StateCheck {
	return []statecheck.StateCheck{
		nodeHolds(n, stackRoute(n, andyx.Tenant), `{"isActive":false}`),
		nodeHolds(n, stackRoute(n, andyx.Tenant)+"/settings",
			`{"isAuthorizationEnabled":true,"isEncryptionEnabled":true,"isProductAutomaticCreationAllowed":false}`),
		nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Soft: 10080, acctest.Hard: 20160}),
		nodeHolds(n, stackRoute(n, andyx.Product), `{"description":"Web shop & more: 100% + \"tax\""}`),
		nodeHolds(n, stackRoute(n, andyx.Product)+"/settings", `{"isAuthorizationEnabled":true}`),
		nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Soft: 90}),
		nodeHolds(n, stackRoute(n, andyx.Component), `{"description":"two\nlines"}`),
		nodeHolds(n, stackRoute(n, andyx.Component)+"/settings", `{"isAuthorizationEnabled":true,"enforceSchemaValidation":true,
			"isTopicAutomaticCreationAllowed":false,"isSubscriptionAutomaticCreationAllowed":false,"isProducerAutomaticCreationAllowed":false}`),
		nodeKeeps(n, andyx.Component, acctest.TTLs{acctest.Hard: 2160}),
		nodeHolds(n, stackRoute(n, andyx.Topic), `{"description":" zamówienia "}`),
		nodeHolds(n, stackRoute(n, andyx.Topic)+"/settings", `{"writeBufferSizeInBytes":5000000000,"maxWriteBufferNumber":3,
			"maxWriteBufferSizeToMaintain":7,"minWriteBufferNumberToMerge":0,"maxBackgroundCompactionsThreads":5,"maxBackgroundFlushesThreads":2}`),
		nodeHolds(n, stackRoute(n, andyx.Producer), `{"instanceType":"Multiple","description":"a=b&c#d"}`),
		nodeHolds(n, stackRoute(n, andyx.Subscription), `{"subscriptionType":"Shared","subscriptionMode":"NonResilient","initialPosition":"Latest"}`),
	}
}

func TestAccEveryArgumentArrivesAndCanBeTakenAway(t *testing.T) {
	n := acctest.AnyNode(t)
	required := stack{andyx.Producer: `access_mode = "multiple"`, andyx.Subscription: `type = "shared"`}
	runSteps(t, resource.TestStep{
		Config: n.Provider() + everything.hcl(n),
		ConfigPlanChecks: before(
			plancheck.ExpectKnownValue(producer, at("id"), text(n.Tenant+"/shop/orders/placed/checkout")),
			plancheck.ExpectKnownValue(topic, at("uri"), text("andyx://"+n.Tenant+"/shop/orders/placed"))),
		ConfigStateChecks: append(everythingArrived(n),
			has(tenant, "retention.soft_ttl", text("1w")),
			has(topic, "created_at", knownvalue.StringRegexp(regexp.MustCompile(`^20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ$`)))),
	}, resource.TestStep{
		Config: n.Provider(warnOnly) + required.hcl(n),
		ConfigPlanChecks: before(append(plans(plancheck.ResourceActionUpdate, tenant, product, component, topic).PreApply,
			plans(plancheck.ResourceActionNoop, producer, subscription).PreApply...)...),
		ConfigStateChecks: []statecheck.StateCheck{
			nodeHolds(n, stackRoute(n, andyx.Tenant), `{"isActive":true}`),
			nodeHolds(n, stackRoute(n, andyx.Tenant)+"/settings", `{"isAuthorizationEnabled":false,"isProductAutomaticCreationAllowed":true}`),
			nodeHolds(n, stackRoute(n, andyx.Product), `{"description":null}`),
			nodeHolds(n, stackRoute(n, andyx.Topic), `{"description":null}`),
			nodeKeeps(n, andyx.Tenant, nil), nodeKeeps(n, andyx.Product, nil), nodeKeeps(n, andyx.Component, nil),
			has(component, "description", text("two\nlines")),
			has(topic, "storage.max_background_compactions", knownvalue.Int64Exact(5)),
			has(subscription, "initial_position", text("latest")),
		},
	})
}

func TestAccOmittedArgumentsGetTheirDefaults(t *testing.T) {
	n := acctest.AnyNode(t)
	runSteps(t, resource.TestStep{
		Config: n.Provider() + stack{andyx.Topic: "storage = { max_write_buffer_number = 8 }"}.hcl(n),
		ConfigPlanChecks: before(
			plancheck.ExpectKnownValue(subscription, at("mode"), text("resilient")),
			plancheck.ExpectKnownValue(topic, at("storage.max_background_flushes"), knownvalue.Int64Exact(1))),
		ConfigStateChecks: []statecheck.StateCheck{
			nodeHolds(n, stackRoute(n, andyx.Component)+"/settings", `{"isAuthorizationEnabled":false,"enforceSchemaValidation":false,
				"isTopicAutomaticCreationAllowed":true,"isSubscriptionAutomaticCreationAllowed":true,"isProducerAutomaticCreationAllowed":true}`),
			nodeHolds(n, stackRoute(n, andyx.Topic)+"/settings", `{"writeBufferSizeInBytes":64000000,"maxWriteBufferNumber":8,
				"maxWriteBufferSizeToMaintain":0,"minWriteBufferNumberToMerge":2,"maxBackgroundCompactionsThreads":1,"maxBackgroundFlushesThreads":1}`),
			nodeHolds(n, stackRoute(n, andyx.Subscription), `{"subscriptionMode":"Resilient","initialPosition":"Earliest"}`),
			has(subscription, "mode", text("resilient")),
			has(producer, "description", text("")),
			has(component, "retention", knownvalue.Null()),
		},
	})
}

func TestAccAnotherSpellingPlansNoChange(t *testing.T) {
	n := acctest.AnyNode(t)
	first := stack{andyx.Product: `retention = { soft_ttl = "7d", hard_ttl = "1d168h" }`, andyx.Subscription: `mode = "non_resilient"`}
	second := stack{
		andyx.Product:      "retention = { soft_ttl = \"168h\", hard_ttl = \"8d\" }\ndescription = \"\"",
		andyx.Component:    "product_id = andyx_product.it.uri\ndescription = \"  \"",
		andyx.Topic:        `component_id = "${andyx_component.it.id}/"`,
		andyx.Producer:     `access_mode = "Single"`,
		andyx.Subscription: "mode = \"NonResilient\"\ntype = \"UNIQUE\"",
	}
	runSteps(t,
		resource.TestStep{Config: n.Provider() + first.hcl(n)},
		resource.TestStep{Config: n.Provider() + second.hcl(n), ConfigPlanChecks: before(plancheck.ExpectEmptyPlan())},
		resource.TestStep{
			Config:            n.Provider() + second.with(andyx.Product, `retention = { soft_ttl = "1w", hard_ttl = "9d" }`).hcl(n),
			ConfigPlanChecks:  before(plancheck.ExpectKnownValue(product, at("retention.soft_ttl"), text("7d"))),
			ConfigStateChecks: []statecheck.StateCheck{nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Soft: 10080, acctest.Hard: 12960})},
		})
}

func TestAccOddNamesArriveAsTyped(t *testing.T) {
	n := acctest.AnyNode(t)
	config := n.Provider() + stack{}.downTo(n, andyx.Component)
	var checks []statecheck.StateCheck
	for i, name := range []string{"with space", "a+b", "a#b?c", "50%", "a%2Fb", `q"\`, "zamówienia", "settings", "Placed", strings.Repeat("x", 128)} {
		config += fmt.Sprintf("resource \"andyx_topic\" \"t%d\" {\ncomponent_id = andyx_component.it.id\nname = %q\ndescription = %[2]q\n}\n", i, name)
		checks = append(checks, nodeHolds(n, harness.Route(stackID(n, andyx.Component)+"/"+name), fmt.Sprintf(`{"name":%q,"description":%[1]q}`, name)))
	}
	runSteps(t, resource.TestStep{Config: config, ConfigStateChecks: checks})
}

func TestAccANewNameReplaces(t *testing.T) {
	n := acctest.AnyNode(t)
	runSteps(t, resource.TestStep{Config: n.Provider() + stack{}.hcl(n)}, resource.TestStep{
		Config:           n.Provider() + stack{andyx.Topic: `name = "renamed"`}.hcl(n),
		ConfigPlanChecks: plans(plancheck.ResourceActionDestroyBeforeCreate, topic, producer, subscription),
		ConfigStateChecks: []statecheck.StateCheck{
			nodeHolds(n, stackRoute(n, andyx.Component)+"/topics/renamed/producers/checkout", `{"instanceType":"Single"}`),
		},
	})
}

func TestOtherVersionsUpdateOrReplaceFixedArguments(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	runSteps(t, resource.TestStep{Config: n.Provider() + stack{}.hcl(n)}, resource.TestStep{
		Config: n.Provider(warnOnly) + everything.hcl(n),
		ConfigPlanChecks: before(append(plans(plancheck.ResourceActionUpdate, component, topic).PreApply,
			plans(plancheck.ResourceActionDestroyBeforeCreate, producer, subscription).PreApply...)...),
		ConfigStateChecks: everythingArrived(n),
	})
}

func TestAWriteThatDoesNotStickIsAnError(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Topic: `description = "old"`}.hcl(n))
	n.Inject(sandbox.Fault{Method: http.MethodPut, Status: http.StatusOK, Body: `"Topic placed has been updated"`})
	cli.Configure(stack{andyx.Topic: `description = "new"`}.hcl(n)).Apply().Fails("did not store it", "These changes are missing: description")
	equal(t, "description in state", cli.State()[topic].Attribute("description"), `"old"`)
}

func TestDestroyOnV30SaysWhatStays(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.hcl(n))
	cli.Apply("-destroy").WarningCount(2).Warns("will still be served", "names stay taken").Warns("is still served", "names stay taken")
	for _, kind := range andyx.Kinds {
		equal(t, kind.String()+" was sent a delete", n.Deleted(sandbox.Kind(kind.String()), stackID(n, kind)), true)
	}
	equal(t, "resources in state", len(cli.State()), 0)
}

func TestDestroyElsewhereWaitsUntilTheObjectIsGone(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, stack{}.hcl(n))
	n.Inject(sandbox.Fault{Method: http.MethodDelete, Path: "/delete$", Times: 1, Status: http.StatusOK, Body: `"marked"`})
	cli.Apply("-destroy").Fails("still serves product")
	equal(t, "resources in state", len(cli.State()), 2)
	cli.Apply("-destroy").OK()
	equal(t, "the tenant exists", n.Exists(stackRoute(n, andyx.Tenant)), false)
}
