package provider_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

const adopt = "adopt_existing = true"

func importBlock(to, id string) string { return fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", to, id) }

func importBlocks(n *acctest.Node, prefix string) string {
	var blocks string
	for _, kind := range andyx.Kinds {
		blocks += importBlock(address(kind), prefix+stackID(n, kind))
	}
	return blocks
}

func TestAccImportThenPlanIsEmpty(t *testing.T) {
	for name, c := range map[string]struct {
		stack  stack
		prefix string
	}{"all set, by id": {everything, ""}, "all omitted, by uri": {stack{}, "andyx://"}} {
		t.Run(name, func(t *testing.T) {
			n := acctest.AnyNode(t)
			applied(t, n, c.stack.hcl(n))
			runSteps(t, resource.TestStep{
				Config:            n.Provider() + c.stack.hcl(n) + importBlocks(n, c.prefix),
				ConfigPlanChecks:  plans(plancheck.ResourceActionNoop, tenant, product, component, topic, producer, subscription),
				ConfigStateChecks: []statecheck.StateCheck{has(subscription, "id", text(stackID(n, andyx.Subscription)))},
			})
		})
	}
}

func TestAccImportReadsWhatApplyWrote(t *testing.T) {
	n := acctest.AnyNode(t)
	steps := []resource.TestStep{{Config: n.Provider() + stack{andyx.Tenant: `retention = { hard_ttl = "1d12h" }`}.hcl(n)}}
	for _, kind := range andyx.Kinds {
		steps = append(steps, resource.TestStep{ResourceName: address(kind), ImportState: true, ImportStateVerify: true})
	}
	runSteps(t, steps...)
}

func TestImportSaysWhatIsWrongWithTheID(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n)
	const block = "resource \"andyx_topic\" \"it\" {\ncomponent_id = \"default/a/b\"\nname = \"c\"\n}\n"
	cli.Configure(block, importBlock(topic, "default/a/b")).Plan().Fails("id of a component", "tenant/product/component/topic")
	cli.Configure(block, importBlock(topic, "default/a/b/c")).Plan().Fails(`product "default/a" does not exist`)
}

func TestATakenNameFailsWithAnImportBlockThatWorks(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill(`default/1 "${x}"`)
	const config = "resource \"andyx_product\" \"it\" {\ntenant_id = \"default\"\nname = \"1 \\\"$${x}\\\"\"\n}\n"
	cli := acctest.NewCLI(t, n).Configure(config)
	failed := cli.Apply().Fails("exists already", "adopt_existing")
	equal(t, "resources in state", len(cli.State()), 0)
	equal(t, "writes", len(n.Writes()), 0)

	block := regexp.MustCompile(`(?s)import \{.*\n  \}`).FindString(failed.Errors[0].Detail)
	cli.Configure(config, regexp.MustCompile(`to = \S+`).ReplaceAllString(block, "to = "+product)).Apply().OK()
	cli.Plan().Empty()
}

func TestAccDestroyThenApplyConvergesByAdopting(t *testing.T) {
	n := acctest.AnyNode(t)
	fixed := everything.with(andyx.Tenant).with(andyx.Product, `retention = { hard_ttl = "1h" }`)
	runSteps(t,
		resource.TestStep{Config: n.Provider(adopt) + fixed.hcl(n)},
		resource.TestStep{Config: n.Provider(adopt) + fixed.hcl(n), Destroy: true},
		resource.TestStep{
			Config:            n.Provider(adopt) + everything.with(andyx.Topic, `description = " zamówienia "`).hcl(n),
			ConfigPlanChecks:  plans(plancheck.ResourceActionCreate, tenant, subscription),
			ConfigStateChecks: everythingArrived(n),
		})
}

func TestAFailedAdoptionSavesNoState(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill(n.Tenant)
	n.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/retentions$", Status: http.StatusBadRequest, Body: `"no"`})
	cli := acctest.NewCLI(t, n).Configure(n.Provider(adopt), everything.downTo(n, andyx.Tenant))
	cli.Apply().Fails("Could not create tenant", `400 with "no"`, "already changed authorization_enabled from false to true")
	equal(t, "resources in state", len(cli.State()), 0)
	n.ClearFaults()
	cli.Apply().Plans(acctest.Changes{tenant: "create"})
	equal(t, "deletes", deletes(n), 0)
}

func TestOtherVersionsAdoptAProducerByMakingItAgain(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	n.Fill(stackID(n, andyx.Producer))
	runSteps(t, resource.TestStep{
		Config:            n.Provider(adopt) + stack{}.hcl(n),
		ConfigStateChecks: []statecheck.StateCheck{nodeHolds(n, stackRoute(n, andyx.Producer), `{"instanceType":"Single"}`)},
	})
}

func TestAdoptingTakesAnotherSpellingOfAJSONDescription(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	described := func(text string) string {
		argument := fmt.Sprintf("description = %q", text)
		return stack{andyx.Product: argument, andyx.Component: argument, andyx.Producer: argument}.hcl(n)
	}
	applied(t, n, described(`{"a":1,"b":2}`))
	n.ResetRequests()
	applied(t, n, n.Provider(adopt), described(`{ "b": 2, "a": 1 }`)).Plan().Empty()
	equal(t, "writes", len(n.Writes()), 0)
}
