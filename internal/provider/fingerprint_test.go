package provider_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func allOn(t *testing.T, cli *acctest.CLI, n *acctest.Node) {
	t.Helper()
	for address, instance := range cli.State() {
		equal(t, "the fingerprint of "+address, instance.Attribute("node_fingerprint"), strconv.Quote(n.Fingerprint()))
	}
}

func TestASavedPlanWritesNothingToAnotherNode(t *testing.T) {
	prod, staging := acctest.Sandbox(t, sandbox.Recorded), acctest.StartSandbox(t, sandbox.Recorded)
	object := func(kind, name, arguments string) string {
		return fmt.Sprintf("resource \"andyx_%s\" %q {\nname = %[2]q\n%s\n}\n", kind, name, arguments)
	}
	tokenNamed := func(name, generation string) string {
		return fmt.Sprintf("resource \"andyx_token\" %q {\nscope_id = \"default\"\n%s\nvalid_for = \"9d\"\nrotation_triggers = { n = %q }\n}\n", name, produce, generation)
	}
	cli := applied(t, prod, object("tenant", "updated", ""), object("tenant", "destroyed", ""), tokenNamed("replaced", "1"), tokenNamed("destroyed", "1"))
	staging.Fill("updated", "destroyed")
	cli.Configure(object("tenant", "updated", hard("1d")), object("tenant", "created", ""), tokenNamed("replaced", "2"), tokenNamed("created", "1")).Plan("-out=saved").OK()
	before := cli.State()

	cli.Setenv("ANDYX_ENDPOINT", staging.Endpoint)
	failed := cli.Apply("saved").Fails("inconsistent final plan", "andyx_tenant.created", "node_fingerprint").
		Fails("inconsistent final plan", "andyx_token.created", "node_fingerprint").
		Fails("made for another Andy X node", prod.Fingerprint(), staging.Fingerprint(), staging.Endpoint)
	equal(t, "errors, one for each change", len(failed.Errors), 6)
	equal(t, "writes", len(staging.Writes()), 0)
	sameState(t, cli.State(), before)
}

func TestANodeIsTheSameAtAnyAddressAndAnotherNeedsASetting(t *testing.T) {
	n, rebuilt := acctest.Sandbox(t, sandbox.Recorded), acctest.StartSandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(stack{}.downTo(n, andyx.Product), defaultToken(`valid_for = "9d"`),
		`data "andyx_node" "it" {}`, `output "node" { value = data.andyx_node.it.fingerprint }`)
	cli.Plan("-out=saved").OK()
	cli.Setenv("ANDYX_ENDPOINT", n.OtherAddress())
	cli.Apply("saved").WarningCount(0).HasOutput("node", strconv.Quote(n.Fingerprint()))
	allOn(t, cli, n)

	cli.Setenv("ANDYX_ENDPOINT", rebuilt.Endpoint)
	rebuilt.Fill(stackID(n, andyx.Product))
	cli.Apply().Fails(n.Fingerprint(), rebuilt.Fingerprint(), "ANDYX_ALLOW_OTHER_NODE=true", "one state for each node", "delete the state file")
	noWrites(t, rebuilt)
	allOn(t, cli, n)

	cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "true")
	restored := cli.Apply().Plans(acctest.Changes{token: "create"}).Warns("from another Andy X node", n.Fingerprint(), rebuilt.Fingerprint())
	equal(t, "warnings", strings.Count(fmt.Sprint(restored.Warnings), "from another Andy X node"), 1)
	allOn(t, cli, rebuilt)
}

func TestAnEndpointThatIsUnknownInThePlanGivesItsFingerprintInTheApply(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, fmt.Sprintf(`resource "terraform_data" "node" { input = %q }`, n.Endpoint),
		`provider "andyx" { endpoint = terraform_data.node.output }`, stack{}.downTo(n, andyx.Tenant), defaultToken(`valid_for = "9d"`))
	for _, address := range []string{tenant, token} {
		equal(t, address, cli.State()[address].Attribute("node_fingerprint"), strconv.Quote(n.Fingerprint()))
	}
}

func TestANodeWithoutTenantsGetsItsFingerprintFromTheFirst(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	for _, name := range acctest.Read[[]string](n, "/tenants") {
		n.Check(n.Remove(sandbox.Tenant, name))
	}
	cli := applied(t, n, stack{}.downTo(n, andyx.Product))
	equal(t, "the first tenant's fingerprint", cli.State()[tenant].Attribute("node_fingerprint"), "null")
	cli.Apply().Empty()
	allOn(t, cli, n)
}

func TestAStateOfAnotherNodeWritesNothingWithoutARefreshOrInADestroy(t *testing.T) {
	staging, prod := acctest.Sandbox(t, sandbox.Recorded), acctest.StartSandbox(t, sandbox.Documented)
	config := stack{}.downTo(staging, andyx.Tenant)
	cli := applied(t, staging, config)
	prod.Fill(staging.Tenant)
	cli.Setenv("ANDYX_ENDPOINT", prod.Endpoint)
	cli.Configure(config, defaultToken(`valid_for = "9d"`))
	for _, flags := range []string{"-refresh=false", "-refresh-only", "-destroy", "-destroy -refresh=false"} {
		cli.Apply(strings.Fields(flags)...).Fails(staging.Fingerprint(), prod.Fingerprint())
		noWrites(t, prod)
	}
	allOn(t, cli, staging)
	cli.Configure(prod.Provider("allow_other_node = true"), config).Apply().OK().Warns(staging.Fingerprint(), prod.Fingerprint())
	allOn(t, cli, prod)
}

func TestTheErrorAboutAnotherNodeNamesADeletedOldestTenant(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, stack{}.downTo(n, andyx.Tenant))
	n.Check(n.Remove(sandbox.Tenant, "default"))
	cli.Plan().Fails("oldest tenant", "ANDYX_ALLOW_OTHER_NODE=true")
}
