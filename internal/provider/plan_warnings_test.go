package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

const closed = "authorization_enabled = true"

func hard(ttl string) string { return fmt.Sprintf("retention = { hard_ttl = %q }", ttl) }
func soft(ttl string) string { return fmt.Sprintf("retention = { soft_ttl = %q }", ttl) }

func TestAChangeGetsItsWarningsAndNoOthers(t *testing.T) {
	const tn, pr, co = andyx.Tenant, andyx.Product, andyx.Component
	// The rules have tests of their own. These show that the provider hands them the right change.
	for name, c := range map[string]struct {
		from, to stack
		warnings [][]string
	}{
		"a shorter TTL": {stack{pr: hard("30d")}, stack{pr: hard("7d")}, [][]string{
			{`shop" will be deleted sooner [retention-shortened]`, "Before: hard 30d", "After: hard 7d", `orders": 1 topic`, "earlier apply", "retention ="}}},
		"the parent makes up":    {stack{pr: hard("7d"), co: hard("30d")}, stack{pr: hard("60d")}, [][]string{{"[retention-shortened]", "apply that change first"}}},
		"an override comes late": {stack{pr: hard("30d")}, stack{pr: hard("7d"), co: hard("30d")}, [][]string{{"[retention-shortened]", "earlier apply"}}},
		"the only hard TTL goes": {stack{tn: hard("30d")}, stack{}, [][]string{{"[hard-ttl-lost]", "kept for ever"}}},
		"a renamed parent":       {stack{co: hard("30d") + "\n" + closed}, stack{co: hard("1h") + "\nname = \"new\""}, [][]string{{`orders" creates a new`}}},
		"both opened": {stack{pr: closed, co: closed}, stack{}, [][]string{
			{`orders" will be open to any client [topics-opened]`}, {`shop" [token-dropped]`}, {`orders" [token-dropped]`}}},
		"a restart": {stack{}, stack{tn: "active = false\nproduct_auto_creation = false", co: "topic_auto_creation = false"}, [][]string{
			{"active of tenant", "restart", "from true to false"}, {"product_auto_creation of"}, {"topic_auto_creation of"}, {"[clients-locked-out]"}}},
		"harmless": {stack{tn: "encryption_enabled = true"}, stack{pr: `description = "x"`, co: "producer_auto_creation = false"}, nil},
		"a rename": {stack{}, stack{andyx.Topic: `name = "zürich"`}, [][]string{{`placed" creates a new, empty topic`, "still served", `orders/zürich"`}, {"[client-mismatch]"}}},
	} {
		t.Run(name, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			cli := warningOnly(applied(t, n, c.from.downTo(n, andyx.Topic)))
			result := cli.Configure(c.to.downTo(n, andyx.Topic)).ReadOnlyPlan().WarningCount(len(c.warnings))
			equal(t, "the plan changes something", len(result.Changes) > 0, true)
			for _, fragments := range c.warnings {
				result.Warns(fragments...)
			}
		})
	}
}

func TestNewLevelsWarnOnlyOfAnEscape(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n)
	levels := stack{andyx.Product: hard("1d") + "\n" + closed, andyx.Component: hard("1h") + "\ntopic_auto_creation = false"}
	cli.Configure(levels.hcl(n)).ReadOnlyPlan().Plans(all("create")).WarningCount(1).Warns("[client-mismatch]", "InitialPosition to Earliest")
	equal(t, "requests: the version, the cluster, and the fingerprint with its list of tenants", len(n.Requests()), 2+fingerprintReads)
	levels = levels.with(andyx.Subscription, `initial_position = "earliest"`)
	cli.Configure(levels.with(andyx.Component, soft("1h")).hcl(n)).ReadOnlyPlan().WarningCount(1).Warns("escapes", `set hard_ttl = "1d" on component`)
}

func TestAWarningCountsTheTopicsThatNoLowerLevelOverrides(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := warningOnly(applied(t, n, stack{}.downTo(n, andyx.Tenant)))
	for i := range 7 {
		n.Fill(fmt.Sprintf("%s/open/c/t%d", n.Tenant, i))
	}
	n.Fill(n.Tenant+"/a/c/spared", n.Tenant+"/open/b/spared", n.Tenant+"/open/d/t")
	n.SetTTLs(n.Tenant+"/a", acctest.TTLs{acctest.Soft: 1, acctest.Hard: 2})
	n.SetTTLs(n.Tenant+"/open/b", acctest.TTLs{acctest.Hard: 1})

	n.ResetRequests()
	cli.Configure(stack{andyx.Tenant: "encryption_enabled = true"}.downTo(n, andyx.Tenant)).ReadOnlyPlan().OK()
	equal(t, "requests when nothing inherited changes", len(n.Requests()), 5+fingerprintReads)

	result := cli.Configure(stack{andyx.Tenant: hard("1d")}.downTo(n, andyx.Tenant)).ReadOnlyPlan()
	result.WarningCount(1).Warns(`open/c": 7 topics`, `open/d": 1 topic`)
	equal(t, "a spared component is named", strings.Contains(result.Output, "open/b"), false)

	n.Inject(sandbox.Fault{Method: http.MethodGet, Path: "/topics$", Status: http.StatusInternalServerError})
	cli.ReadOnlyPlan().Plans(acctest.Changes{tenant: "update"}).Warns("could not be checked", "500")
	cli.Setenv("ANDYX_WARN_ONLY", "")
	cli.ReadOnlyPlan().Fails("could not be checked", "500")
}

func TestTheCLIFoldsNoTwoWarnings(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(ttl string) string {
		return fmt.Sprintf("resource \"andyx_product\" \"it\" {\ncount = 3\ntenant_id = \"default\"\nname = \"p${count.index}\"\n%s\n}", hard(ttl))
	}
	cli := warningOnly(applied(t, n, config("30d")))
	n.Fill("default/p0/c/t", "default/p1/c/t", "default/p2/c/t")
	output := cli.Configure(config("7d")).Run("plan", "-no-color").OK().Output
	equal(t, "warnings shown", strings.Count(output, "will be deleted sooner"), 3)
	equal(t, "some were folded", strings.Contains(output, "similar warning"), false)
}

func TestAPlanSaysWhatBecomesOfATakenName(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	first := stack{andyx.Topic: "description = \"old\"\nstorage = { max_background_flushes = 3 }"}.downTo(n, andyx.Topic)
	cli := applied(t, n, first)
	cli.Configure(stack{andyx.Topic: `name = "new"`}.downTo(n, andyx.Topic)).Apply().OK()

	undone := stack{andyx.Topic: `description = "back"`}.downTo(n, andyx.Topic)
	cli.Configure(undone).ReadOnlyPlan().
		Fails(`placed" exists already`, "ANDYX_ADOPT_EXISTING=true", `changes description.`).
		Warns(`new" switches to another topic`, "still served")
	// The storage that is left out keeps the value of the topic that is adopted, not of the one that is given up.
	cli.Configure(undone, `provider "andyx" { adopt_existing = true }`).ReadOnlyPlan().WarningCount(2).
		Warns("will be adopted", `changes description.`)
	cli.Apply().OK()
	equal(t, "storage", strings.Contains(cli.State()[topic].Attribute("storage"), `"max_background_flushes":3`), true)
}

func TestAdoptingWarnsOfWhatItDoesToTopics(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill(stackID(n, andyx.Topic))
	cli := warningOnly(acctest.NewCLI(t, n).Configure(n.Provider(adopt), stack{andyx.Tenant: hard("1d")}.downTo(n, andyx.Tenant)))
	cli.Plan().WarningCount(2).Warns("adopted", "retention.hard_ttl from none to 1d").Warns("deleted sooner", ": 1 topic")
}

func TestAPlanSaysWhatEachRealDeleteDoes(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, stack{}.hcl(n))
	cli.ReadOnlyPlan("-destroy").WarningCount(6).Warns(`orders/placed" will`, "messages are lost")
	cli.Configure(stack{}.downTo(n, andyx.Component)).ReadOnlyPlan().WarningCount(3).Warns(`orders/placed" will`, "messages are lost", `placed/billing"`)
}

func TestAPlanSaysWhatItCannotKnow(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Product: hard("60d"), andyx.Component: hard("30d") + "\n" + closed}.hcl(n))
	cli.Configure(unknown(`{ ttl = "90d", on = true }`), stack{
		andyx.Product:   "retention = { hard_ttl = terraform_data.later.output.ttl }",
		andyx.Component: "authorization_enabled = terraform_data.later.output.on",
	}.hcl(n)).ReadOnlyPlan().WarningCount(2).
		Warns("retention of the topics in component", "not known in the plan", "Before: hard 30d").
		Warns("authorization of the topics in component")
	cli.Apply().OK()
	cli.Plan().Empty()
}

func TestATaintedResourcesWarningStaysTrue(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := warningOnly(applied(t, n, stack{andyx.Component: hard("30d")}.hcl(n)))
	cli.Run("taint", component).OK()
	cli.Configure(stack{andyx.Component: hard("1h")}.hcl(n)).ReadOnlyPlan().WarningCount(2).Warns("deleted sooner").
		Warns("If this resource is tainted", "reuses it", "retention.hard_ttl from 30d to 1h")
	cli.Configure(stack{andyx.Component: `description = "new"`}.hcl(n)).ReadOnlyPlan().Warns("would fail", "cannot change description")

	other := acctest.StartSandbox(t, sandbox.Documented)
	cli = applied(t, other, stack{andyx.Topic: "deletion_protection = true"}.hcl(other))
	cli.Run("taint", component).OK()
	cli.ReadOnlyPlan().WarningCount(1).Warns("tainted", "fails if it still holds another object")
}

func TestAPostconditionSeesAPendingChangeOnlyAfterItIsApplied(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	const policy = `data "andyx_topic" "it" {
		id = andyx_topic.it.id
		depends_on = [andyx_tenant.it, andyx_product.it, andyx_component.it]
		lifecycle {
			postcondition {
				condition     = length(self.effective.required_tokens) > 0
				error_message = "It is open."
			}
		}
	}`
	cli := warningOnly(applied(t, n, stack{andyx.Product: closed}.hcl(n), policy))
	cli.Configure(stack{}.hcl(n), policy).ReadOnlyPlan().OK()
	cli.Apply().Fails("It is open.")
	n.Check(n.Holds(stackRoute(n, andyx.Product)+"/settings", `{"isAuthorizationEnabled":false}`))
	cli.Configure(stack{andyx.Product: closed}.hcl(n), policy).Apply().OK()
}

func TestOpeningTwoLevelsIsFoundInEitherOrder(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	literal := fmt.Sprintf("product_id = %q\n", stackID(n, andyx.Product))
	cli := warningOnly(applied(t, n, stack{andyx.Product: closed, andyx.Component: closed}.downTo(n, andyx.Topic)))
	for _, order := range []stack{
		{andyx.Component: literal + "depends_on = [andyx_product.it]"},
		{andyx.Component: literal, andyx.Product: "depends_on = [andyx_component.it]"},
	} {
		cli.Configure(order.downTo(n, andyx.Topic)).ReadOnlyPlan().OK().Warns(`orders" will be open to any client [topics-opened]`)
	}
}

func TestTwoResourcesWithOneIDAreFound(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/orders")
	cli := acctest.NewCLI(t, n).Configure(n.Provider(adopt), topicsNamed("a", "a"))
	cli.Apply().OK().Warns("[declared-twice]", `orders/a"`)
	cli.Plan().WarningCount(1).Warns("[declared-twice]")
}

func TestAnOfflinePeerIsAskedForOnceAndOnlyWhenSomethingChanges(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.hcl(n))
	n.SetPeer("second", false)
	n.ResetRequests()
	cli.ReadOnlyPlan().Empty()
	cli.Configure(stack{andyx.Product: closed, andyx.Topic: `description = "new"`}.hcl(n)).ReadOnlyPlan().
		Fails("[peer-offline]", `"second"`, "with endpoint set to that node")
	equal(t, "requests for the cluster", strings.Count(fmt.Sprint(n.Requests()), "/clusters"), 1)
}
