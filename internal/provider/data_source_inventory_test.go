package provider_test

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const inventoryAddress = "data.andyx_inventory.it"

func inventory(output string, arguments ...string) string {
	return fmt.Sprintf("data \"andyx_inventory\" \"it\" {\n%s\n}\noutput \"it\" { value = %s }\n",
		strings.Join(arguments, "\n"), strings.ReplaceAll(output, "it.", inventoryAddress+"."))
}

func TestAccTheInventoryReportsWhatLiesAtAndBelowItsScope(t *testing.T) {
	n := acctest.AnyNode(t)
	config := n.Provider() + stack{andyx.Tenant: hard("1d")}.hcl(n)
	only := func(id string) knownvalue.Check { return knownvalue.SetExact([]knownvalue.Check{text(id)}) }
	shop := stackID(n, andyx.Product)
	checks := []statecheck.StateCheck{
		has(inventoryAddress, "tenant_ids", knownvalue.SetSizeExact(0)),
		has(inventoryAddress, "damaged_ids", knownvalue.Null()),
		has(inventoryAddress, "effective."+shop+"/orders.retention.source_id", text(n.Tenant)),
		has(inventoryAddress, "token_ids", knownvalue.SetSizeExact(1)),
	}
	for _, kind := range andyx.Kinds[1:] {
		checks = append(checks, has(inventoryAddress, kind.String()+"_ids", only(stackID(n, kind))))
	}
	runSteps(t, resource.TestStep{Config: config}, resource.TestStep{
		PreConfig: func() {
			const valid = `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"]}`
			n.IssueToken(n.Tenant, valid)
			n.IssueToken(shop, valid)
			n.IssueToken(shop, `{"expireDate":"2001-01-01T00:00:00Z","roles":["Produce"]}`)
			n.OutOfBand(http.MethodPut, harness.Route(shop)+"/tokens/"+n.IssueToken(shop, valid)+"/revoke", "")
		},
		Config:            config + inventory("1", "scope_id = andyx_product.it.uri"),
		ConfigStateChecks: checks,
	})
}

func TestTheInventoryAsksOnlyForTheListsThatItNeeds(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.FillAsClientsDo()
	cli := acctest.NewCLI(t, n)
	for kinds, want := range map[string]string{
		`"tenant"`:        "[tenants]",
		`"Topics"`:        "[components products tenants topics]",
		`"token"`:         "[components products tenants tokens]",
		`"subscriptions"`: "[components products subscriptions tenants topics]",
	} {
		n.ResetRequests()
		cli.Configure(inventory("[it.producer_ids, it.effective]", "kinds = ["+kinds+"]")).Apply().HasOutput("it", "[null,null]")
		var asked []string
		for _, request := range n.Requests() {
			asked = append(asked, path.Base(request.Path))
		}
		slices.Sort(asked)
		equal(t, kinds, fmt.Sprint(slices.Compact(asked)), want)
	}
	cli.Configure(inventory("1", `kinds = ["queue"]`)).Plan().Fails(`"topic", "producer"`)
}

func TestAPartialWalkIsAnErrorButANameWithoutAURLIsSkipped(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.FillAsClientsDo()
	n.Check(n.Connect(sandbox.Producer, "default/shop/orders/placed", "a/b"))
	cli := acctest.NewCLI(t, n).Configure(inventory("it.producer_ids"))
	cli.Apply().HasOutput("it", `["default/shop/orders/placed/both"]`).WarningCount(1).Warns(`Skipped producer "a/b"`)
	for _, fault := range []sandbox.Fault{{Status: 500}, {Status: 404, Body: `"gone"`}, {Status: 200, Body: "null"}} {
		n.ClearFaults()
		fault.Path = "/9lives/producers$"
		n.Inject(fault)
		cli.Plan().Fails("Could not list what is in the node", "9lives")
	}
	cli.Configure(inventory("1", `scope_id = "default/none/orders"`)).Plan().Fails(`product "default/none" does not exist`)
}

func TestTheInventoryFindsDamage(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/a/bare", "default/shop/a/twice", "default/shop/a/whole", "default/shop/b")
	cli := acctest.NewCLI(t, n).Configure(inventory("it.damaged_ids", "find_damage = true", `kinds = ["tenant"]`))
	cli.Apply().HasOutput("it", "[]")
	n.Check(n.Damage(sandbox.Topic, "default/shop/a/bare"))
	n.Check(n.Duplicate(sandbox.Topic, "default/shop/a/twice"))
	n.Check(n.Damage(sandbox.Component, "default/shop/b"))
	cli.Apply().HasOutput("it", `["default/shop/a/bare","default/shop/a/twice","default/shop/b"]`)
	cli.Configure(inventory(`[it.effective["default/shop/b"], length(it.topic_ids)]`, `scope_id = "default"`)).
		Apply().HasOutput("it", "[null,3]").Warns(`component "default/shop/b" is damaged`)
}

func TestTheInventoryDescribesLiveTokens(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	const scope = "default/shop/orders"
	n.Fill(scope)
	cli := acctest.NewCLI(t, n).Configure(inventory("[it.tokens, it.token_ids]", `scope_id = "default/shop"`))
	cli.Apply().HasOutput("it", "[{},[]]")
	key := n.IssueToken(scope, `{"expireDate":"2099-01-01T00:00:00Z","roles":["Consume"],"description":"Audit","issuedFor":"mailer"}`)
	n.IssueToken(scope, `{"expireDate":"2001-01-01T00:00:00Z","roles":["Produce"]}`)
	cli.Apply().HasOutput("it", fmt.Sprintf(
		`[{%[1]q:{"description":"Audit","expires_at":"2099-01-01T00:00:00Z","issued_for":"mailer","roles":["consume"]}},[%[1]q]]`, scope+"/"+key))
	n.Inject(sandbox.Fault{Path: key + "$", Status: 500})
	cli.Plan().Fails("Could not read token")
	cli.Configure(inventory("[it.tokens]", `kinds = ["topic"]`)).Apply().HasOutput("it", "[null]")
}
