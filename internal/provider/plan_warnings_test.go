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
	const (
		tn, pr, co = andyx.Tenant, andyx.Product, andyx.Component
		sooner     = "will be deleted sooner"
		escapes    = `orders" escapes the hard TTL`
	)
	for name, c := range map[string]struct {
		from, to stack
		warnings [][]string
	}{
		"a shorter TTL": {stack{pr: hard("30d")}, stack{pr: hard("7d")}, [][]string{
			{`shop" ` + sooner, "from soft TTL none, hard TTL 30d", "to soft TTL none, hard TTL 7d", "1 existing topic", "stand now", "earlier apply"}}},
		"a TTL appears": {stack{}, stack{co: soft("1h")}, [][]string{{sooner, "from none (kept for ever) to soft TTL 1h"}}},
		"an override is removed": {stack{tn: hard("7d"), co: hard("30d")}, stack{tn: hard("7d")}, [][]string{
			{`orders" ` + sooner, "hard TTL 30d (set on component", "hard TTL 7d (set on tenant"}}},
		"a longer TTL":            {stack{pr: hard("7d")}, stack{pr: hard("30d")}, nil},
		"an overridden level":     {stack{pr: hard("30d"), co: hard("9d")}, stack{pr: hard("1d"), co: hard("9d")}, nil},
		"the parent makes up":     {stack{pr: hard("7d"), co: hard("30d")}, stack{pr: hard("60d")}, nil},
		"an override comes late":  {stack{pr: hard("30d")}, stack{pr: hard("7d"), co: hard("30d")}, [][]string{{`shop" ` + sooner, "too late"}}},
		"the parent's new policy": {stack{pr: hard("60d"), co: hard("30d")}, stack{pr: hard("7d")}, [][]string{{`orders" ` + sooner, "hard TTL 7d (set on product"}}},
		"no hard TTL":             {stack{tn: hard("30d")}, stack{tn: hard("30d"), co: soft("60d")}, [][]string{{escapes, "hard TTL of 30d on tenant", "shorten soft_ttl"}}},
		"the last hard TTL goes":  {stack{tn: hard("90d"), pr: soft("30d"), co: hard("10d")}, stack{tn: hard("90d"), pr: soft("30d")}, [][]string{{escapes, "90d on tenant"}}},
		"a move": {stack{co: hard("30d") + "\n" + closed}, stack{co: hard("1h") + "\nname = \"new\""}, [][]string{
			{`orders" makes a new`}, {`placed" makes a new`, "to soft TTL none, hard TTL 1h", `orders"] to none`}}},
		"a hard TTL above":   {stack{co: soft("1d")}, stack{pr: hard("30d"), co: soft("1d")}, [][]string{{escapes, "30d on product", "stays"}}},
		"an old escape":      {stack{pr: hard("30d"), co: soft("1d")}, stack{pr: hard("40d"), co: soft("1d")}, nil},
		"opened":             {stack{pr: closed}, stack{}, [][]string{{`shop" will be open to any client`, `shop"] to none`, "1 existing topic"}}},
		"both opened":        {stack{pr: closed, co: closed}, stack{}, [][]string{{`orders" will be open to any client`}}},
		"still closed above": {stack{tn: closed, co: closed}, stack{tn: closed}, nil},
		"still closed below": {stack{tn: closed, co: closed}, stack{co: closed}, nil},
		"closed":             {stack{}, stack{co: closed}, [][]string{{`orders" will need one more token`, "from none to ["}}},
		"a restart": {stack{}, stack{tn: "active = false\nproduct_auto_creation = false", co: "topic_auto_creation = false"}, [][]string{
			{"active of tenant", "restart", "from true to false"}, {"product_auto_creation of"}, {"topic_auto_creation of"}}},
		"inert flags": {stack{}, stack{tn: "encryption_enabled = true", co: "enforce_schema_validation = true"}, [][]string{
			{"encryption_enabled of tenant", "no effect", "from false to true"}, {"enforce_schema_validation of"}}},
		"harmless": {stack{tn: "encryption_enabled = true"}, stack{pr: `description = "x"`, co: "producer_auto_creation = false"}, nil},
		"a rename": {stack{}, stack{andyx.Topic: `name = "new"`}, [][]string{{`placed" makes a new, empty topic`, "stay under the old name", `orders/new"`}}},
	} {
		t.Run(name, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			cli := applied(t, n, c.from.downTo(n, andyx.Topic))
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
	cli.Configure(levels.hcl(n)).ReadOnlyPlan().Plans(all("create")).WarningCount(0)
	equal(t, "requests: the version, and whether the tenant exists", len(n.Requests()), 2)
	cli.Configure(levels.with(andyx.Component, soft("1h")).hcl(n)).ReadOnlyPlan().WarningCount(1).Warns("escapes", `set hard_ttl = "1d" here.`)
}

func TestAWarningCountsTheTopicsThatNoLowerLevelOverrides(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.downTo(n, andyx.Tenant))
	for i := range 7 {
		n.Fill(fmt.Sprintf("%s/open/c/t%d", n.Tenant, i))
	}
	n.Fill(n.Tenant+"/a/c/spared", n.Tenant+"/open/b/spared")
	n.SetPolicies(n.Tenant+"/a", acctest.Policies{acctest.Soft: 1})
	n.SetPolicies(n.Tenant+"/open/b", acctest.Policies{acctest.Hard: 1})

	n.ResetRequests()
	cli.Configure(stack{andyx.Tenant: "active = false"}.downTo(n, andyx.Tenant)).ReadOnlyPlan().OK()
	equal(t, "requests when nothing inherited changes", len(n.Requests()), 4)

	result := cli.Configure(stack{andyx.Tenant: hard("1d")}.downTo(n, andyx.Tenant)).ReadOnlyPlan()
	result.WarningCount(1).Warns("7 existing topics", `open/c/t0", "`, `open/c/t4" and 2 more`)
	equal(t, "a spared topic is named", strings.Contains(result.Output, "spared"), false)

	n.Inject(sandbox.Fault{Method: http.MethodGet, Path: "/topics$", Status: http.StatusInternalServerError})
	cli.ReadOnlyPlan().Plans(acctest.Changes{tenant: "update"}).Warns("deleted sooner", "could not be listed", "500")
}

func TestTheCLIFoldsNoTwoWarnings(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(ttl string) string {
		return fmt.Sprintf("resource \"andyx_product\" \"it\" {\ncount = 3\ntenant_id = \"default\"\nname = \"p${count.index}\"\n%s\n}", hard(ttl))
	}
	cli := applied(t, n, config("30d"))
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
	cli.Configure(undone).ReadOnlyPlan().WarningCount(2).
		Warns(`placed" exists already`, "apply will fail", "terraform state rm", `changes description.`, fmt.Sprintf("id = %q", stackID(n, andyx.Topic))).
		Warns(`new" will still be served`)
	// The storage that is left out keeps the value of the topic that is adopted, not of the one that is given up.
	cli.Configure(undone, `provider "andyx" { adopt_existing = true }`).ReadOnlyPlan().WarningCount(2).
		Warns("will be adopted", `change on it: description.`)
	cli.Apply().OK()
	equal(t, "storage", strings.Contains(cli.State()[topic].Attribute("storage"), `"max_background_flushes":3`), true)
}

func TestAdoptingWarnsOfWhatItDoesToTopics(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill(stackID(n, andyx.Topic))
	cli := acctest.NewCLI(t, n).Configure(n.Provider(adopt), stack{andyx.Tenant: hard("1d")}.downTo(n, andyx.Tenant))
	cli.Plan().WarningCount(2).Warns("adopted", "retention.hard_ttl from none to 1d").Warns("deleted sooner", "1 existing topic")
}

func TestAPlanSaysWhatADestroyDoes(t *testing.T) {
	for behavior, says := range map[sandbox.Behavior]string{sandbox.Recorded: "name stays taken", sandbox.Documented: "messages are lost"} {
		t.Run(string(behavior), func(t *testing.T) {
			n := acctest.Sandbox(t, behavior)
			cli := applied(t, n, stack{}.hcl(n))
			cli.ReadOnlyPlan("-destroy").WarningCount(6).Warns(`orders/placed" will`, says)
			cli.Configure(stack{}.downTo(n, andyx.Component)).ReadOnlyPlan().WarningCount(3).Warns(`orders/placed" will`, says)
		})
	}
}

func TestAPlanSaysWhatItCannotKnow(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Product: hard("7d"), andyx.Component: hard("30d") + "\n" + closed}.hcl(n))
	cli.Configure(unknown(`{ ttl = "90d", on = true }`), stack{
		andyx.Product:   "retention = { hard_ttl = terraform_data.later.output.ttl }",
		andyx.Component: "authorization_enabled = terraform_data.later.output.on",
	}.hcl(n)).ReadOnlyPlan().WarningCount(2).
		Warns("effective retention of component", "not known until apply", "is now soft TTL none, hard TTL 30d").
		Warns("effective authorization_enabled of component")
	cli.Apply().OK()
	cli.Plan().Empty()
}

func TestATaintedResourcesWarningStaysTrue(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Component: hard("30d")}.hcl(n))
	cli.Run("taint", component).OK()
	cli.Configure(stack{andyx.Component: hard("1h")}.hcl(n)).ReadOnlyPlan().WarningCount(1).
		Warns("If this resource is tainted", "takes it back", "retention.hard_ttl from 30d to 1h")
	cli.Configure(stack{andyx.Component: `description = "new"`}.hcl(n)).ReadOnlyPlan().Warns("would fail", "cannot change description")

	other := acctest.StartSandbox(t, sandbox.Documented)
	cli = applied(t, other, stack{andyx.Topic: "deletion_protection = true"}.hcl(other))
	cli.Run("taint", component).OK()
	cli.ReadOnlyPlan().WarningCount(2).Warns("tainted", "messages are lost").Warns(`placed" may be deleted despite its protection`)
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
	cli := applied(t, n, stack{andyx.Product: closed}.hcl(n), policy)
	cli.Configure(stack{}.hcl(n), policy).ReadOnlyPlan().OK()
	cli.Apply().Fails("It is open.")
	n.Check(n.Holds(stackRoute(n, andyx.Product)+"/settings", `{"isAuthorizationEnabled":false}`))
	cli.Configure(stack{andyx.Product: closed}.hcl(n), policy).Apply().OK()
}
