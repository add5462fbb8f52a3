package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const ordersHCL = `
resource "andyx_product" "it" {
  tenant_id   = "andyx://TENANT/"
  name        = "orders"
  description = "{ \"b\": 2, \"a\": 1 }"
  retention   = { hard_ttl = "720h" }
}
resource "andyx_component" "it" {
  for_each              = { c = true }
  product_id            = andyx_product.it.id
  name                  = each.key
  authorization_enabled = true
}
resource "andyx_topic" "it" {
  count        = 2
  component_id = andyx_component.it["c"].id
  name         = "t${count.index}"
}
resource "andyx_subscription" "it" {
  topic_id = andyx_topic.it[0].id
  name     = "billing"
  type     = "Shared"
}
resource "andyx_token" "it" {
  scope_id  = andyx_component.it["c"].id
  roles     = ["consume"]
  valid_for = "90d"
}`

func stateOf(cli *acctest.CLI) string { return filepath.Join(cli.Dir, "terraform.tfstate") }

// twoTeams applies the tenant prod in one state, and its product orders in another.
func twoTeams(t *testing.T) (n *acctest.Node, orders *acctest.CLI, states string) {
	n = startNode(t)
	platform := team(t, n, tenantHCL(hardTTL("90d")))
	orders = team(t, n, strings.ReplaceAll(ordersHCL, "TENANT", "prod"))
	return n, orders, stateOf(platform) + " " + stateOf(orders)
}

func driftFindings(t testing.TB, args string) string {
	t.Helper()
	var found []string
	for _, f := range decode(t, printed(t, 0, "drift --format json --fail-on none "+args)).Findings {
		found = append(found, f.Rule+" "+*f.ID)
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

func wantFindings(t *testing.T, args string, want ...string) {
	t.Helper()
	if got := driftFindings(t, args); got != strings.Join(want, ", ") {
		t.Errorf("drift %s found %q, want %q", args, got, want)
	}
}

func TestDriftSaysWhatAChangeByHandDoesAndWhichStateUndoesIt(t *testing.T) {
	n, orders, states := twoTeams(t)
	printed(t, 0, "drift "+states, "Andy X: no drift.", `"andyx_standalone"`)
	shown := writeFile(t, orders.Run("show", "-json").OK().Output)
	n.SetTTLs("prod/orders", acctest.TTLs{acctest.Hard: 60})
	n.OutOfBand(http.MethodPut, harness.Route("prod/orders/c")+"/settings", `{}`)
	for _, args := range []string{states, "--quick " + states, "--scope prod/orders " + shown} {
		wantFindings(t, args, "changed prod/orders", "changed prod/orders/c", "retention-shortened prod/orders", "topics-opened prod/orders/c")
	}
	printed(t, 2, "drift "+states, "are deleted sooner than declared", "30d in the state, 1h on the node", `andyx_component.it["c"]`, stateOf(orders),
		"!"+strings.Trim(orders.State()["andyx_token.it"].Attribute("secret"), `"`)[:20])
	policy := writeFile(t, `require "prod" { token = true }`)
	printed(t, 2, "drift --policy "+policy+" --format markdown "+states, "token-required", "| Component | Topics | Access declared | Now |")
	wantFindings(t, "--scope prod/orders/c/t0 "+states, "changed prod/orders", "changed prod/orders/c", "retention-shortened prod/orders", "topics-opened prod/orders/c")
}

func TestDriftFindsWhatNoStateHoldsAndWhatTwoHold(t *testing.T) {
	n, orders, states := twoTeams(t)
	n.Fill("prod/old/c/t/p", "prod/orders/c/t0/auto", "prod/orders/c/t0/deleted", "prod/orders/c/extra", "default/stray")
	n.OutOfBand(http.MethodDelete, harness.Route("prod/orders/c/t0")+"/producers/deleted", "")
	key := n.IssueToken("prod", `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"],"description":"a test"}`)
	n.IssueToken("prod", `{"expireDate":"2001-01-01T00:00:00Z","roles":["Produce"]}`)
	n.Check(n.Damage(sandbox.Topic, "prod/old/c/t"))
	n.Check(n.Duplicate(sandbox.Topic, "prod/orders/c/t1"))

	n.ResetRequests()
	wantFindings(t, states, "damaged prod/old/c/t", "damaged prod/orders/c/t1", "undeclared default/stray", "undeclared prod/old",
		"undeclared prod/orders/c/extra", "undeclared prod/orders/c/t0/auto", "undeclared-token prod/"+key)
	seen := map[sandbox.Request]bool{}
	for _, r := range n.Requests() {
		if seen[r] || strings.HasSuffix(r.Path, "/producers/p") {
			t.Errorf("%s was read twice, or without need", r.Path)
		}
		seen[r] = true
	}
	n.ResetRequests()
	wantFindings(t, "--quick "+states, "damaged prod/orders/c/t1", "undeclared default/stray", "undeclared prod/old",
		"undeclared prod/orders/c/extra", "undeclared-token prod/"+key)
	if strings.Contains(fmt.Sprint(n.Requests()), "/topics/") {
		t.Errorf("a quick run read a topic: %v", n.Requests())
	}
	n.SetTTLs("prod/old/c", acctest.TTLs{acctest.Hard: 60})
	printed(t, 2, "drift "+stateOf(orders), `Tenant "prod" is in no state`, "none by default, 90d on the node")
	printed(t, 2, "drift --scope prod/orders "+stateOf(orders), `No state manages tenant "prod"`, "Its retention: hard 90d")
	printed(t, 2, "drift --scope prod "+states, `Undeclared in tenant "prod": 1 product, 1 topic, 1 producer`, "!No state manages", "export 'prod/old' 'prod/orders/c/extra'", `"a test"`, `"produce"`, "DELETE FROM Topics")
	printed(t, 2, "drift --format json "+states, `prod/old/c\" has its own retention: hard 1h, which the node recorded at 20`, "It holds 1 component, 1 topic, 1 producer.", "a client created automatically")
	policy := writeFile(t, `accept "undeclared" "prod/orders" { kinds = ["producer"] }`)
	printed(t, 2, "drift --policy "+policy+" "+states, "The policy accepts 1 finding", `accept "undeclared" "prod/orders/c/extra"`)

	state := orders.ReadFile("terraform.tfstate")
	for _, same := range []string{writeFile(t, state), writeFile(t, orders.Run("show", "-json").OK().Output)} {
		printed(t, 2, "drift --format json "+states+" "+same, "!declared-twice", "counts once")
	}
	printed(t, 2, "drift --format json "+states+" "+orders.Dir+"/./terraform.tfstate", "!declared-twice")
	twice := driftFindings(t, states+" "+writeFile(t, regexp.MustCompile(`"lineage": ?"`).ReplaceAllString(state, "${0}another-")))
	if got := strings.Count(twice, "declared-twice"); got != 6 {
		t.Errorf("%d of 6 resources are found twice: %s", got, twice)
	}
}

func TestDriftFindsATokenThatIsExpiringOrDead(t *testing.T) {
	n := startNode(t)
	cli := acctest.NewCLI(t, n).Configure("resource \"andyx_token\" \"it\" {\nscope_id = \"default\"\nroles = [\"produce\"]\nvalid_for = \"10d\"\n}")
	cli.SetClock(time.Now().Add(-9 * 24 * time.Hour))
	cli.Apply().OK()
	key := n.ActiveKeys("default")[0]
	wantFindings(t, stateOf(cli), "token-expiring default/"+key)
	n.Check(n.MisfileToken(key, "public"))
	wantFindings(t, "--scope default --scope public "+stateOf(cli), "token-expiring default/"+key)
	printed(t, 2, "drift "+stateOf(cli), "lists 1 declared token under another owner")
	n.Check(n.MisfileToken(key, "default"))
	n.OutOfBand(http.MethodPut, harness.Route("default")+"/tokens/"+key+"/revoke", "")
	wantFindings(t, stateOf(cli), "missing default/"+key)
}

func TestDriftAndReportFindARequireBlockThatChecksNothing(t *testing.T) {
	_, _, states := twoTeams(t)
	policy := writeFile(t, "require \"prod\" {}\nrequire \"Prod\" {}\nrequire \"Prod/orders\" {}")
	printed(t, 2, "drift --policy "+policy+" "+states, "2 dangers", "unknown-policy-id", "!line 1", "line 2 has no effect", "line 3 has no effect")
	printed(t, 0, "report --policy "+policy, "!line 1", "line 2 checks nothing", "line 3 checks nothing")
}

func TestDriftNeverReportsCleanOnPartialKnowledge(t *testing.T) {
	n, orders, states := twoTeams(t)
	n.SetPeer("second", true)
	printed(t, 0, "drift --format json "+states, `"unread_peers": [`, `"second"`)
	for _, route := range []string{"/t1/settings$", "/t0/producers$", "/tokens$", "/clusters$", "/billing$"} {
		for _, fault := range []sandbox.Fault{{Path: route, Status: 502}, {Path: route, Status: 404, Body: `"gone"`}} {
			n.Inject(fault)
			printed(t, 1, "drift "+states)
			n.ClearFaults()
		}
	}
	plan, _ := savePlan(orders)
	printed(t, 1, "drift "+plan, "this is a plan", "state pull")
	printed(t, 1, "drift "+writeFile(t, `{"version":4,"lineage":"x","resources":[]}`), "no state holds an Andy X resource")
	printed(t, 1, "drift --scope prod/typo "+states, "does not exist")
	n.Check(n.Remove(sandbox.Product, "prod/orders"))
	printed(t, 1, "drift "+states, "may belong to another", "--allow-missing")
	printed(t, 2, "drift --allow-missing "+states, "2 dangers", "with 1 component, 2 topics, 1 subscription in it")
}

func changeOutOfBand(t *rapid.T, n *acctest.Node, tenant string, tokenKey string) {
	product, component := tenant+"/orders", tenant+"/orders/c"
	changes := []func(){
		func() { n.SetTTLs(product, acctest.TTLs{acctest.Hard: 720 * 60}) }, // the same value
		func() { n.SetTTLs(product, acctest.TTLs{acctest.Soft: 0}) },
		func() { n.SetTTLs(component, acctest.TTLs{acctest.Hard: 60}) },
		func() { n.OutOfBand(http.MethodPut, harness.Route(product)+`?description={"a":1,"b":2}`, "") }, // another spelling
		func() { n.OutOfBand(http.MethodPut, harness.Route(product)+"?description=other", "") },
		func() {
			n.OutOfBand(http.MethodPut, harness.Route(component)+"/settings", `{"isAuthorizationEnabled":true}`)
		},
		func() { n.OutOfBand(http.MethodPut, harness.Route(component+"/t1")+"?description=other", "") },
		func() { n.OutOfBand(http.MethodPut, harness.Route(component)+"/tokens/"+tokenKey+"/revoke", "") },
		func() { n.Fill(component + "/undeclared") },
		func() { n.Check(n.Remove(sandbox.Topic, component+"/t0")) },
		func() {
			n.Fill(component + "/t0")
			n.Check(n.Connect(sandbox.Subscription, component+"/t0", "billing"))
		},
	}
	for i, change := range changes {
		if rapid.Bool().Draw(t, fmt.Sprint("change ", i)) {
			change()
		}
	}
}

func TestDriftNamesExactlyTheResourcesThatARefreshDoes(t *testing.T) {
	n, round, drifted := startNode(t), 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		round++
		tb, tenant := acctest.InProperty(t, rt), fmt.Sprint("t", round)
		n.Fill(tenant)
		cli := team(tb, n, strings.ReplaceAll(ordersHCL, "TENANT", tenant))
		changeOutOfBand(rt, n, tenant, n.ActiveKeys(tenant + "/orders/c")[0])
		var refresh struct {
			Drift []struct{ Address string } `json:"resource_drift"`
		}
		savePlan(cli, "-refresh-only")
		n.Check(json.Unmarshal([]byte(cli.ReadFile("plan.json")), &refresh))
		var got, want []string
		for _, r := range refresh.Drift {
			want = append(want, r.Address)
		}
		for _, f := range decode(tb, printed(tb, 0, "drift --format json --fail-on none "+stateOf(cli))).Findings {
			if f.Rule == "changed" || f.Rule == "missing" {
				got = append(got, *f.Address)
			}
		}
		drifted += len(want)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			rt.Fatalf("drift names %q, and Terraform %q", got, want)
		}
	})
	if drifted == 0 {
		t.Error("nothing drifted")
	}
}

func TestThePreviousTokenOfARotationCountsAsDeclared(t *testing.T) {
	n := startNode(t)
	cli := acctest.NewCLI(t, n).Configure(`resource "andyx_token" "it" {
		scope_id      = "default"
		roles         = ["produce"]
		valid_for     = "10d"
		rotate_before = "2d"
		keep_previous = true
	}`)
	cli.SetClock(time.Now().Add(-9 * 24 * time.Hour))
	cli.Apply().OK()
	cli.SetClock(time.Now())
	plan, _ := savePlan(cli)
	printed(t, 0, "review "+plan, "no findings", "rotate ", "the current token works until")
	if cli.Apply("saved").OK(); len(n.ActiveKeys("default")) != 2 {
		t.Fatalf("the live keys are %v", n.ActiveKeys("default"))
	}
	wantFindings(t, stateOf(cli))
}

func TestAPlanThatUndoesAChangeByHandSaysSoAndStillFails(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("7d")))
	n.Fill("prod/p/c/t")
	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 90 * 1440})
	const undoes = "undoes a change that was made outside Terraform"
	plan, planned := saveHarmfulPlan(cli)
	planned.Warns("[retention-shortened]", undoes)
	printed(t, 2, "review --format json "+plan, undoes)
}

func TestReviewSaysWhatHarmARefreshOnlyPlanTakesIntoTheState(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("90d")+"\nauthorization_enabled = true"))
	n.Fill("prod/p/c/t")
	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 60})
	n.OutOfBand(http.MethodPut, harness.Route("prod")+"/settings", `{"isProductAutomaticCreationAllowed":true}`)
	plan, _ := savePlan(cli, "-refresh-only")
	printed(t, 0, "review "+plan, "will take in a harmful change", "retention-shortened", "hard 1h", "topics-opened", "drift no longer")
	printed(t, 2, "review --fail-on warning "+plan)
}
