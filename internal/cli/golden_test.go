package cli_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/cli"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

func TestGoldenReview(t *testing.T) {
	g := newGolden(t)
	tenant, search, orders := resource("tenant", "prod", hard("90d")), resource("product", "prod/search", auth(true)), resource("product", "prod/orders", hard("30d"), auth(true))
	refunds, cart := resource("component", "prod/billing/refunds"), resource("component", "prod/orders/cart")
	token := g.token("prod/search", soon())
	g.write("platform.json", plan(true,
		edit(tenant, hard("7d"), object{"encryption_enabled": true}),
		edit(search, auth(false)),
		edit(refunds, auth(true), object{"topic_auto_creation": false}),
		edit(token, object{"keep_previous": true}),
		edit(resource("product", "prod/billing")),
		edit(resource("component", "prod/search/index")),
		edit(resource("topic", "prod/search/index/documents")),
		edit(resource("topic", "prod/billing/refunds/requested")),
	))
	misspelt := edit(cart, object{"retention": object{"soft_ttl": "1d", "hard_ttl": nil}})
	misspelt.expressions = object{"retention": object{"constant_value": object{"soft_ttl": "1d", "hard_tll": "30d"}}}
	literal := create(resource("topic", "prod/billing/invoices/paid"))
	literal.expressions = object{"component_id": object{"constant_value": "prod/billing/invoices"}}
	g.write("orders.json", plan(false,
		edit(orders, auth(false)),
		misspelt,
		literal,
		edit(resource("component", "prod/orders/checkout", auth(true))),
		edit(resource("topic", "prod/orders/checkout/placed")),
		replace(resource("topic", "prod/orders/cart/updated"), "changed"),
		destroy(resource("topic", "prod/orders/checkout/cancelled")),
		create(resource("topic", "prod/search/index/zürich")),
		create(resource("subscription", "prod/orders/checkout/placed/mail")),
	))
	unknown := edit(resource("product", "prod/billing"), object{"retention": object{"soft_ttl": nil}})
	unknown.unknown = object{"retention": object{"hard_ttl": true}}
	unknown.expressions = object{"retention": object{"references": []string{"terraform_data.ttl.output", "terraform_data.ttl"}}}
	g.write("billing.json", plan(true, unknown))
	g.write("search.json", plan(true, edit(search, auth(false)), edit(resource("product", "prod/billing"))))
	g.write("unchanged.json", plan(true, edit(tenant)))

	g.check("review-policy.txt", "review --policy policy.hcl platform.json")
	g.check("review-policy.md", "review --policy policy.hcl --format markdown platform.json")
	g.check("review-policy.json", "review --policy policy.hcl --format json platform.json")
	g.check("review-orders.txt", "review orders.json")
	g.check("review-two-plans.txt", "review billing.json search.json")
	g.check("review-two-plans.md", "review --format markdown billing.json search.json")
	g.check("review-two-plans.json", "review --format json platform.json orders.json billing.json")
	g.check("review-offline.txt", "review --offline --fail-on none platform.json")
	g.check("review-offline.json", "review --offline --format json orders.json")
	g.check("review-clean.txt", "review unchanged.json")
	g.check("review-clean.json", "review --format json unchanged.json")
	g.node.SetPeer("node-2", false)
	g.check("review-peer-offline.txt", "review search.json")
}

func TestGoldenDrift(t *testing.T) {
	g := newGolden(t)
	revoked := g.token("prod/orders", farAway)
	billing := resource("product", "prod/billing")
	g.write("platform.json", shownState(
		resource("tenant", "prod", hard("90d")),
		billing,
		resource("component", "prod/billing/invoices"),
		resource("topic", "prod/billing/invoices/issued"),
		resource("topic", "prod/billing/invoices/paid"),
		resource("product", "prod/search", auth(true)),
		resource("component", "prod/search/index"),
		resource("topic", "prod/search/index/documents"),
		g.token("prod/search", soon()),
	))
	g.write("orders.json", rawState(
		billing,
		resource("product", "prod/orders", hard("30d"), auth(true)),
		resource("component", "prod/orders/cart"),
		resource("topic", "prod/orders/cart/updated", object{"description": "Carts."}),
		resource("topic", "prod/orders/cart/emptied"),
		resource("component", "prod/orders/checkout", auth(true)),
		resource("topic", "prod/orders/checkout/placed"),
		resource("topic", "prod/orders/checkout/cancelled"),
		revoked,
	))
	g.check("drift-clean.txt", "drift --scope prod/billing/invoices platform.json")

	n := g.node
	n.SetTTLs("prod", acctest.TTLs{acctest.Soft: 7 * day})
	g.authorize("prod/search", false)
	g.authorize("prod/orders", false)
	g.authorize("prod/billing/invoices", true)
	n.OutOfBand(http.MethodPut, fmt.Sprintf("%s/tokens/%s/revoke", harness.Route("prod/orders"), revoked.values["key"]), "")
	g.token("prod", farAway)
	n.Check(n.Damage(sandbox.Topic, "prod/billing/invoices/paid"))

	g.check("drift.txt", "drift --policy policy.hcl platform.json orders.json")
	g.check("drift.json", "drift --policy policy.hcl --format json platform.json orders.json")
	g.check("drift.md", "drift --format markdown --scope prod/orders/cart --scope prod/billing/refunds platform.json orders.json")
	g.check("drift-quick.txt", "drift --quick --scope prod/orders/cart orders.json")
	g.check("drift-scope.txt", "drift --scope prod/orders/checkout --fail-on missing orders.json")
}

func TestGoldenReport(t *testing.T) {
	g := newGolden(t)
	g.node.SetTTLs("prod/orders/cart", acctest.TTLs{acctest.Soft: 90})
	g.token("prod/orders", farAway)
	g.token("prod/search", farAway)
	g.check("report-tokens.csv", "report --format csv --table tokens prod/orders")
	g.check("report.txt", "report --policy report-policy.hcl")
	g.check("report.csv", "report --policy report-policy.hcl --format csv prod")
	g.check("report.json", "report --policy report-policy.hcl --format json prod")
	g.check("report-scope.txt", "report prod/orders/checkout")
}

const day = 24 * 60 // in minutes

var farAway = time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)

// soon is an expiry that makes a token of 90 days an expiring one.
func soon() time.Time { return time.Now().UTC().Add(3*24*time.Hour + 12*time.Hour + 59*time.Minute) }

// golden runs commands against one filled sandbox, in a directory of their own, so that the inputs have short names.
type golden struct {
	t      *testing.T
	node   *acctest.Node
	dir    string   // testdata/golden
	random []string // pairs of a random text and what stands for it
}

func newGolden(t *testing.T) *golden {
	n := acctest.StartSandbox(t, sandbox.Recorded)
	dir, err := filepath.Abs(filepath.Join("testdata", "golden"))
	n.Check(err)
	g := &golden{t, n, dir, []string{strings.TrimPrefix(n.Endpoint, "http://"), "NODE", n.Fingerprint(), "FINGERPRINT"}}
	t.Chdir(t.TempDir())
	for _, name := range []string{"policy.hcl", "report-policy.hcl"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		n.Check(err)
		n.Check(os.WriteFile(name, text, 0o600))
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ANDYX_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("ANDYX_ENDPOINT", n.Endpoint)
	t.Setenv("ANDYX_USERNAME", n.Username)
	t.Setenv("ANDYX_PASSWORD", n.Password)

	n.Fill("prod/billing/invoices/issued", "prod/billing/invoices/paid", "prod/billing/refunds/requested", "prod/orders/cart/updated",
		"prod/orders/checkout/placed/web", "prod/orders/checkout/cancelled", "prod/search/index/documents")
	n.Check(n.Connect(sandbox.Subscription, "prod/orders/checkout/cancelled", "audit"))
	n.Check(n.SetConnected(sandbox.Subscription, "prod/orders/checkout/cancelled/audit", true))
	n.Check(n.SetConnected(sandbox.Producer, "prod/orders/checkout/placed/web", true))
	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 90 * day})
	n.SetTTLs("prod/orders", acctest.TTLs{acctest.Hard: 30 * day})
	for _, id := range []string{"prod/orders", "prod/orders/checkout", "prod/search"} {
		g.authorize(id, true)
	}
	return g
}

func (g *golden) authorize(id string, enabled bool) {
	route := harness.Route(id) + "/settings"
	settings := acctest.Read[object](g.node, route)
	settings["isAuthorizationEnabled"] = enabled
	g.node.OutOfBand(http.MethodPut, route, string(g.encode(settings)))
}

// token issues a token, and returns the resource that holds it.
func (g *golden) token(scope string, expiry time.Time) instance {
	expires := expiry.Format(time.RFC3339)
	key := g.node.IssueToken(scope, fmt.Sprintf(`{"expireDate":%q,"roles":["Produce"],"description":"web"}`, expires))
	g.random = append(g.random, key, "KEY-OF-"+path.Base(scope), key[:8], "KEY")
	return instance{"token", path.Base(scope), object{
		"id": scope + "/" + key, "scope_id": scope, "key": key, "secret": "never-printed", "roles": []string{"produce"},
		"description": "web", "expires_at": expires, "valid_for": "90d", "issued_for": nil, "keep_previous": false,
		"previous_key": nil, "rotate_before": nil, "rotation_triggers": nil,
	}}
}

func (g *golden) encode(document object) []byte {
	data, err := json.Marshal(document)
	g.node.Check(err)
	return data
}

func (g *golden) write(name string, document object) {
	g.node.Check(os.WriteFile(name, g.encode(document), 0o600))
}

var (
	instant     = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z`)
	date        = regexp.MustCompile(`(expires += \\?"|until )20[2-8]\d-\d\d-\d\d`)
	minutesLeft = regexp.MustCompile(`(expires in 3d12h)\d+m`)
	// deepJSON is the line breaks inside a finding or a topic. Without them, each takes one line of a golden file.
	deepJSON = regexp.MustCompile(`\n {5,}|\n {4}([\]}])`)
)

// check compares a command's exit status and output with a golden file.
func (g *golden) check(name, command string) {
	g.t.Run(name, func(t *testing.T) {
		var stdout, stderr bytes.Buffer
		status := cli.Run(t.Context(), "1.2.3", strings.Fields(command), strings.NewReader(""), &stdout, &stderr)
		got := stdout.String()
		if path.Ext(name) == ".json" {
			got = deepJSON.ReplaceAllString(got, " $1")
		}
		got = fmt.Sprintf("$ %s\nexit status %d\n--- stdout\n%s--- stderr\n%s", command, status, got, &stderr)
		got = strings.NewReplacer(g.random...).Replace(got)
		got = minutesLeft.ReplaceAllString(instant.ReplaceAllString(got, "TIME"), "${1}MINUTES")
		got = date.ReplaceAllString(got, "${1}DATE")

		file := filepath.Join(g.dir, name+".golden")
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		wantLines, gotLines := append(strings.Split(string(want), "\n"), "(end)"), append(strings.Split(got, "\n"), "(end)")
		for i := range min(len(wantLines), len(gotLines)) {
			if gotLines[i] != wantLines[i] {
				t.Fatalf("line %d differs:\n got: %s\nwant: %s\nTo see every change, run `go test ./internal/cli -run Golden -update` "+
					"and `git diff --word-diff`.", i+1, gotLines[i], wantLines[i])
			}
		}
	})
}

// The rest builds plans and states in the shape that Terraform writes.

type object = map[string]any

func merged(objects ...object) object {
	all := object{}
	for _, o := range objects {
		maps.Copy(all, o)
	}
	return all
}

func hard(ttl string) object   { return object{"retention": object{"soft_ttl": nil, "hard_ttl": ttl}} }
func auth(enabled bool) object { return object{"authorization_enabled": enabled} }

// schemas holds each kind's parent, and its values as the node sets them for a connecting client.
var schemas = map[string]struct {
	parent   string
	defaults object
}{
	"tenant":  {"", object{"active": true, "authorization_enabled": false, "encryption_enabled": false, "product_auto_creation": true, "retention": nil}},
	"product": {"tenant", object{"authorization_enabled": false, "component_auto_creation": true, "description": "", "retention": nil}},
	"component": {"product", object{
		"authorization_enabled": false, "description": "", "enforce_schema_validation": false, "producer_auto_creation": true,
		"subscription_auto_creation": true, "topic_auto_creation": true, "retention": nil,
	}},
	"topic": {"component", object{"description": "", "storage": object{
		"max_background_compactions": 1, "max_background_flushes": 1, "max_write_buffer_number": 4,
		"max_write_buffer_size_to_maintain": 0, "min_write_buffer_number_to_merge": 2, "write_buffer_size_bytes": 64000000,
	}}},
	"subscription": {"topic", object{"type": "shared", "mode": "resilient", "initial_position": "latest"}},
}

const providerName = "terraform.local/andyx/andyx"

type instance struct {
	kind, name string
	values     object
}

func resource(kind, id string, arguments ...object) instance {
	values := merged(schemas[kind].defaults, merged(arguments...),
		object{"id": id, "uri": "andyx://" + id, "name": path.Base(id), "created_at": nil, "deletion_protection": false})
	if parent := schemas[kind].parent; parent != "" {
		values[parent+"_id"] = path.Dir(id)
	}
	return instance{kind, path.Base(id), values}
}

func (i instance) header() object {
	return object{"address": "andyx_" + i.kind + "." + i.name, "mode": "managed", "type": "andyx_" + i.kind, "name": i.name}
}

// sensitive marks the secret. Terraform writes false where there are no values.
func sensitive(values object) any {
	switch {
	case values == nil:
		return false
	case values["secret"] != nil:
		return object{"secret": true}
	}
	return object{}
}

func stateValues(instances []instance) object {
	var resources []object
	for _, i := range instances {
		resources = append(resources, merged(i.header(),
			object{"provider_name": providerName, "schema_version": 0, "values": i.values, "sensitive_values": sensitive(i.values)}))
	}
	return object{"root_module": object{"resources": resources}}
}

func shownState(instances ...instance) object {
	return object{"format_version": "1.0", "terraform_version": "1.11.4", "values": stateValues(instances)}
}

func rawState(instances ...instance) object {
	var resources []object
	for _, i := range instances {
		resources = append(resources, object{
			"mode": "managed", "type": "andyx_" + i.kind, "name": i.name, "provider": fmt.Sprintf("provider[%q]", providerName),
			"instances": []object{{"schema_version": 0, "attributes": i.values}},
		})
	}
	return object{"version": 4, "terraform_version": "1.11.4", "serial": 1, "lineage": "golden", "outputs": object{}, "resources": resources}
}

// change is what a plan does to an instance, whose values are those before it.
type change struct {
	instance
	actions        []string
	after, unknown object
	expressions    object // in place of the constants and the reference to the parent
	details        object // in place of the usual marks and paths
}

// edit without arguments is a change that does nothing.
func edit(i instance, arguments ...object) change {
	action := "update"
	if len(arguments) == 0 {
		action = "no-op"
	}
	return change{instance: i, actions: []string{action}, after: merged(i.values, merged(arguments...))}
}

func create(i instance) change {
	after := maps.Clone(i.values)
	delete(after, "created_at")
	return change{instance: instance{i.kind, i.name, nil}, actions: []string{"create"}, after: after, unknown: object{"created_at": true}}
}

func destroy(i instance) change { return change{instance: i, actions: []string{"delete"}} }

func replace(i instance, newName string) change {
	c := create(resource(i.kind, fmt.Sprintf("%s/%s", i.values[schemas[i.kind].parent+"_id"], newName)))
	c.instance, c.actions = i, []string{"delete", "create"}
	return c
}

func (c change) block() object {
	expressions := object{}
	for name, value := range c.after {
		if value != nil && !slices.Contains([]string{"id", "uri", "key", "secret", "expires_at"}, name) {
			expressions[name] = object{"constant_value": value}
		}
	}
	parent := schemas[c.kind].parent
	if id, ok := c.after[parent+"_id"].(string); ok {
		address := "andyx_" + parent + "." + path.Base(id)
		expressions[parent+"_id"] = object{"references": []string{address + ".id", address}}
	}
	return merged(c.header(), object{"provider_config_key": "andyx", "schema_version": 0, "expressions": merged(expressions, c.expressions)})
}

func plan(complete bool, changes ...change) object {
	var prior, planned []instance
	var resourceChanges, blocks []object
	for _, c := range changes {
		details := object{
			"actions": c.actions, "before": c.values, "after": c.after, "after_unknown": merged(c.unknown),
			"before_sensitive": sensitive(c.values), "after_sensitive": sensitive(c.after),
		}
		if len(c.actions) == 2 {
			details["replace_paths"] = [][]string{{"name"}}
		}
		resourceChanges = append(resourceChanges, merged(c.header(), object{"provider_name": providerName, "change": merged(details, c.details)}))
		if c.values != nil {
			prior = append(prior, c.instance)
		}
		if c.after != nil {
			planned, blocks = append(planned, instance{c.kind, c.name, c.after}), append(blocks, c.block())
		}
	}
	return object{
		"format_version": "1.2", "terraform_version": "1.11.4", "applyable": true, "complete": complete, "errored": false,
		"planned_values": stateValues(planned), "resource_changes": resourceChanges, "prior_state": shownState(prior...),
		"configuration": object{"root_module": object{"resources": blocks}},
	}
}
