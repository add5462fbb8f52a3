package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestV30RefusesFixedArgumentsInThePlan(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	managing := applied(t, n, stack{}.hcl(n))
	importing, adopting := acctest.NewCLI(t, n), acctest.NewCLI(t, n)
	for attribute, c := range map[string]struct {
		kind     andyx.Kind
		argument string
	}{
		"access_mode of producer":                  {andyx.Producer, `access_mode = "multiple"`},
		"description of producer":                  {andyx.Producer, `description = "new"`},
		"type of subscription":                     {andyx.Subscription, `type = "shared"`},
		"mode of subscription":                     {andyx.Subscription, `mode = "non_resilient"`},
		"initial_position of subscription":         {andyx.Subscription, `initial_position = "latest"`},
		"description of component":                 {andyx.Component, `description = "new"`},
		"storage.max_write_buffer_number of topic": {andyx.Topic, "storage = { max_write_buffer_number = 8 }"},
	} {
		config := stack{c.kind: c.argument}.hcl(n)
		for _, cli := range []*acctest.CLI{
			managing.Configure(config), importing.Configure(config, importBlocks(n, "")), adopting.Configure(config, `provider "andyx" { adopt_existing = true }`),
		} {
			cli.ReadOnlyPlan().Fails(attribute, c.argument, "v3.0.0", "a new name")
		}
	}
	managing.Apply("-destroy", "-refresh=false").Plans(all("delete"))
}

func TestANewNameLetsAFixedArgumentChange(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.hcl(n))
	cli.Configure(stack{andyx.Producer: "name = \"checkout-2\"\naccess_mode = \"multiple\""}.hcl(n)).Apply().Plans(acctest.Changes{producer: "replace"})
	n.Check(n.Holds(stackRoute(n, andyx.Producer)+"-2", `{"instanceType":"Multiple"}`))
}

func TestComponentAutoCreationCanOnlyBeTurnedOffElsewhere(t *testing.T) {
	off := stack{andyx.Product: "component_auto_creation = false"}
	n := acctest.Sandbox(t, sandbox.Recorded)
	says := []string{"component_auto_creation = false", "v3.0.0", "Remove the argument"}
	acctest.NewCLI(t, n).Configure(off.hcl(n)).ReadOnlyPlan().Fails(says...)
	applied(t, n, stack{}.hcl(n)).Configure(off.hcl(n)).ReadOnlyPlan().Fails(says...)

	other := acctest.StartSandbox(t, sandbox.Documented)
	applied(t, other, off.hcl(other))
	other.Check(other.Holds(stackRoute(other, andyx.Product)+"/settings", `{"isComponentAutomaticCreationAllowed":false}`))
}

func TestProtectionStopsEveryWayOfDeleting(t *testing.T) {
	for _, behavior := range []sandbox.Behavior{sandbox.Recorded, sandbox.Documented} {
		t.Run(string(behavior), func(t *testing.T) {
			const on, refusal = "deletion_protection = true", `placed" is protected from deletion`
			n := acctest.Sandbox(t, behavior)
			config := stack{andyx.Topic: on}.downTo(n, andyx.Topic)
			cli := applied(t, n, config)
			cli.ReadOnlyPlan().Empty()
			cli.ReadOnlyPlan("-destroy").Fails(refusal, "deletion_protection = false")
			cli.ReadOnlyPlan("-replace=" + topic).Fails(refusal)
			cli.Configure(stack{}.downTo(n, andyx.Component)).ReadOnlyPlan().Fails(refusal)
			cli.Configure(stack{andyx.Topic: `name = "other"`}.downTo(n, andyx.Topic)).ReadOnlyPlan().Fails(refusal)
			cli.Configure(stack{andyx.Topic: on, andyx.Product: `name = "other"`}.downTo(n, andyx.Topic)).ReadOnlyPlan().Fails(refusal)

			cli.Configure(config).Run("taint", topic).OK()
			cli.Apply().Fails(refusal, "untaint")
			equal(t, "deletes", deletes(n), 0)
			cli.Run("untaint", topic).OK()

			// What is gone already is not being deleted.
			cli.Configure(stack{andyx.Topic: on + "\ndescription = \"new\""}.downTo(n, andyx.Topic)).Apply().OK()
			n.Check(n.Remove(sandbox.Topic, stackID(n, andyx.Topic)))
			cli.Apply().Plans(acctest.Changes{topic: "create"})

			cli.Configure(stack{}.downTo(n, andyx.Topic)).Apply().OK()
			cli.Apply("-replace=" + topic).Plans(acctest.Changes{topic: "replace"})
		})
	}
}

func TestAProtectedProducerIsNotReplacedForAChangeElsewhere(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, stack{andyx.Producer: "deletion_protection = true"}.hcl(n))
	cli.Configure(stack{andyx.Producer: `access_mode = "multiple"`}.hcl(n)).ReadOnlyPlan().Fails(`checkout" is protected`)
}

func TestAFixedArgumentNeedsAKnownNode(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	endpoint := unknown(`"`+n.Endpoint+`"`) + `provider "andyx" { endpoint = terraform_data.later.output }`
	cli := applied(t, n, endpoint, stack{}.hcl(n))
	cli.Configure(endpoint, stack{andyx.Producer: `access_mode = "multiple"`}.hcl(n))
	cli.Plan("-replace=terraform_data.later").Fails("not configured yet", "-target")
}

func TestAPlanOfOnlyNewResourcesStillProvesTheLogin(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(stack{}.hcl(n))
	cli.Setenv("ANDYX_PASSWORD", "wrong")
	cli.Plan().Fails(http.MethodGet, "401", "password is wrong")
}

func TestAnUnknownParentIsNamedAsTheCauseOfAReplacement(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(attribute, more string) string {
		return unknown("1") + stack{}.with(andyx.Product, "tenant_id = data.andyx_tenant.it."+attribute, more).downTo(n, andyx.Product) +
			"data \"andyx_tenant\" \"it\" {\nid = andyx_tenant.it.id\ndepends_on = [terraform_data.later]\n}"
	}
	const deferred = "-replace=terraform_data.later"
	says := []string{`tenant_id is "` + n.Tenant, "not known until apply", ".id"}
	cli := applied(t, n, config("uri", ""))
	cli.Plan(deferred).Warns(says...)
	cli.Configure(config("uri", "deletion_protection = true")).Apply().OK()
	equal(t, "it advises lifting the protection", strings.Contains(cli.Plan(deferred).Fails(says...).Output, "= false"), false)
	equal(t, "with .id", cli.Configure(config("id", "deletion_protection = true")).Plan(deferred).OK().Changes[product], "")
}
