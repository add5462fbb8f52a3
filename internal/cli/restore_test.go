package cli

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// What the example for several teams lacks: a built-in tenant, deletion_protection, and a policy that names the product
// of a team that applies later.
const (
	builtInTenantHCL = `resource "andyx_tenant" "default" {
  name                  = "default"
  authorization_enabled = true
  deletion_protection   = true
}`
	protectedProductHCL = `resource "andyx_product" "legacy" {
  tenant_id           = "default"
  name                = "legacy"
  deletion_protection = true
}`
	laterTeamsPolicy = "\nrequire \"prod/shop\" { min_ttl = \"2d\" }\n"
)

// restore follows the guide "Restoring a node".
type restore struct {
	*testing.T
	node   *acctest.Node
	policy string
	teams  []*acctest.CLI
}

func newRestore(t *testing.T) *restore {
	r := &restore{T: t, node: startNode(t)}
	r.policy = writeFile(t, r.read(severalTeams+"andyx-policy.hcl")+laterTeamsPolicy)
	return r
}

func (r *restore) read(file string) string {
	text, err := os.ReadFile(file)
	r.node.Check(err)
	return string(text)
}

// addTeam applies directories of the example, and more configuration, to the node that will be lost.
func (r *restore) addTeam(more string, dirs ...string) *acctest.CLI {
	cli := acctest.NewCLI(r.T, r.node).Configure(more)
	for _, dir := range dirs {
		files, err := filepath.Glob(severalTeams + dir + "/*.tf")
		r.node.Check(err)
		for _, file := range files {
			cli.Write(filepath.Base(file), r.read(file))
		}
	}
	cli.Setenv("ANDYX_POLICY_FILE", r.policy)
	cli.Setenv("ANDYX_ADOPT_EXISTING", "true") // for the built-in tenant
	cli.Apply().OK()
	cli.Setenv("ANDYX_ADOPT_EXISTING", "false")
	r.teams = append(r.teams, cli)
	return cli
}

// replaceNode points every team and command at a node that has just started for the first time.
func (r *restore) replaceNode() {
	r.node = startNode(r.T)
	for _, cli := range r.teams {
		cli.Setenv("ANDYX_ENDPOINT", r.node.Endpoint)
	}
}

// allowingOtherNode runs one command that lets the state be from the lost node.
func allowingOtherNode(cli *acctest.CLI, command func(args ...string) acctest.Result) acctest.Result {
	cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "true")
	defer cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "")
	return command()
}

// review saves a team's plan, which the provider's gate must pass, and reviews it. The apply of that plan needs no setting.
func (r *restore) review(cli *acctest.CLI, status int, fragments ...string) (plan string) {
	r.Helper()
	cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "true")
	defer cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "")
	plan, _ = savePlan(cli)
	printed(r, status, "review --policy "+r.policy+" "+plan, fragments...)
	return plan
}

func (r *restore) drift(status int, flags string, fragments ...string) string {
	r.Helper()
	args := []string{"drift --policy", r.policy, flags}
	for _, cli := range r.teams {
		args = append(args, stateOf(cli))
	}
	return printed(r, status, strings.Join(args, " "), fragments...)
}

// openTenants lists the tenants that need no token. A node starts with "default" open, so that counts once it has a product.
func (r *restore) openTenants() (open []string) {
	get := func(route string, into any) bool {
		status, body, err := r.node.Do(http.MethodGet, route, "")
		if err == nil && status == http.StatusOK {
			err = json.Unmarshal(body, into)
		}
		if err != nil {
			r.Errorf("%s: %v", route, err) // a handler calls this, so it must not be fatal
		}
		return status != http.StatusNotFound
	}
	var products []json.RawMessage
	get(harness.Route("default")+"/products", &products)
	for _, tenant := range []string{"default", "prod"} {
		var settings struct{ IsAuthorizationEnabled bool }
		if get(harness.Route(tenant)+"/settings", &settings) && !settings.IsAuthorizationEnabled && (tenant != "default" || len(products) > 0) {
			open = append(open, tenant)
		}
	}
	return open
}

// watchTenants looks for an open tenant before each write and at the end, and so after each write.
func (r *restore) watchTenants(faults ...sandbox.Fault) (end func()) {
	var looks atomic.Int64
	look := func() {
		looks.Add(1)
		if open := r.openTenants(); open != nil {
			r.Errorf("%q are open; the writes so far are %q", open, r.node.Writes())
		}
	}
	for _, f := range append(faults, sandbox.Fault{Method: http.MethodPost}, sandbox.Fault{Method: http.MethodPut}, sandbox.Fault{Method: http.MethodDelete}) {
		f.Before = look
		r.node.Inject(f)
	}
	return func() {
		if writes := len(r.node.Writes()); writes == 0 || looks.Load() != int64(writes) {
			r.Errorf("looked before %d of %d writes", looks.Load(), writes)
		}
		look()
	}
}

func TestThreeTeamsRestoreALostNodeWithNoAcceptBlockAndNoOpenTenant(t *testing.T) {
	const idsUnchecked = "The policy's ids were not checked"
	r := newRestore(t)
	platform := r.addTeam(builtInTenantHCL, "start/platform", "authorization/platform")
	orders := r.addTeam(protectedProductHCL, "start/orders")
	billing := r.addTeam("", "start/billing", "tokens/billing")
	oldToken := billing.State()["andyx_token.billing"]
	since := "--since " + writeFile(t, r.drift(0, "--format json"))
	// Version 0.2.0 recorded no fingerprint.
	orders.Write("terraform.tfstate", regexp.MustCompile(`"node_fingerprint": *"\w+",`).ReplaceAllString(orders.ReadFile("terraform.tfstate"), ""))
	if got := orders.State()["andyx_product.shop"].Attribute("node_fingerprint"); got != "null" {
		t.Fatalf("the state still has the fingerprint %s", got)
	}

	// A client that reaches the built-in tenant first would be locked out, so the restore starts again on an empty node.
	r.replaceNode()
	r.node.Fill("default/legacy/c/t")
	platform.Plan().Fails("another Andy X node", "ANDYX_ALLOW_OTHER_NODE=true")
	allowingOtherNode(platform, platform.Plan).Fails("[clients-locked-out]", `"default"`)

	r.replaceNode()
	endWatch := r.watchTenants(sandbox.Fault{Method: http.MethodPost, Path: "/tenants/prod/retention", Status: http.StatusBadRequest, Times: 1})
	r.drift(1, "", "another node")
	r.drift(2, "--allow-missing", `Tenant "prod" is missing`)
	r.drift(1, "--allow-missing "+since, "delete this one if the node was rebuilt")

	// In the wrong order, review and the node refuse. The failed apply empties the state.
	allowingOtherNode(orders, orders.Plan).Warns(`tenant "prod", which is not on the node`)
	r.review(orders, 2, "missing-parent", `no tenant "prod"`)
	r.review(billing, 2, "missing-parent", idsUnchecked)
	billing.Apply("saved").Fails(`tenant "prod" does not exist`)
	if left := billing.State(); len(left) > 0 || r.node.Exists(harness.Route("prod")) {
		t.Errorf("the apply before the tenant's left %v in the state, or created the tenant", left)
	}

	// The first apply fails halfway. Its state is then of the new node, so the next review checks the policy's ids.
	r.review(platform, 0, idsUnchecked)
	platform.Apply("saved").Fails(`tenant "prod"`)
	again := r.review(platform, 2, "unknown-policy-id", `"prod/shop"`)
	printed(t, 0, "review --policy "+writeFile(t, r.read(r.policy)+`accept "unknown-policy-id" "prod/shop" {}`)+" "+again)
	platform.Apply("saved").OK()

	r.review(orders, 0, idsUnchecked, "no findings")
	orders.Apply("saved").OK()
	r.review(billing, 0, "no findings", "!"+idsUnchecked)
	billing.Apply("saved").OK()
	endWatch()

	token := billing.State()["andyx_token.billing"]
	for _, name := range []string{"key", "secret"} {
		if token.Attribute(name) == oldToken.Attribute(name) {
			t.Errorf("the token has its old %s", name)
		}
	}
	if keys := r.node.ActiveKeys("prod"); !slices.Equal(keys, []string{strings.Trim(token.Attribute("key"), `"`)}) {
		t.Errorf("the live tokens are %q, want only %s", keys, token.Attribute("key"))
	}
	r.drift(0, "--fail-on warning", "no drift")
}

func TestARestoreTakesOverWhatClientsCreatedFirst(t *testing.T) {
	r := newRestore(t)
	platform, orders := r.addTeam("", "start/platform"), r.addTeam("", "start/orders")

	// A client's component inherits 90d, so the declared 30d would delete its messages sooner.
	r.replaceNode()
	r.node.Fill("prod/orders/refunds/refunded")
	allowingOtherNode(orders, orders.Plan).Fails("[retention-shortened]", `"prod/orders/refunds"`)

	// What exists before the plan needs no import, because the state has it.
	r.replaceNode()
	allowingOtherNode(platform, platform.Apply).OK()
	platform.Plan().Empty()
	r.node.Fill("prod/shop/sales/sold")
	r.review(orders, 0, "!already-exists", `!add     product "prod/shop"`, `add     product "prod/orders"`)

	// What appears after the plan fails the apply, which drops it from the state.
	r.node.Fill("prod/orders")
	orders.Apply("saved").Fails(`"prod/orders"`, "adopt_existing")
	orders.Setenv("ANDYX_ADOPT_EXISTING", "true")
	t.Setenv("ANDYX_ADOPT_EXISTING", "true")
	r.review(orders, 0, "will be adopted")
	orders.Apply("saved").OK()
	r.drift(0, "--fail-on warning", "no drift")
}
