package provider_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/provider"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// The addresses of a stack.
const (
	tenant       = "andyx_tenant.it"
	product      = "andyx_product.it"
	component    = "andyx_component.it"
	topic        = "andyx_topic.it"
	producer     = "andyx_producer.it"
	subscription = "andyx_subscription.it"
)

// stack is one resource of each kind, each in the one before. Its values are further arguments.
type stack map[andyx.Kind]string

var stackNames = map[andyx.Kind]string{
	andyx.Product: "shop", andyx.Component: "orders", andyx.Topic: "placed",
	andyx.Producer: "checkout", andyx.Subscription: "billing",
}

func address(kind andyx.Kind) string { return "andyx_" + kind.String() + ".it" }

func stackID(n *acctest.Node, kind andyx.Kind) string {
	if kind == andyx.Tenant {
		return n.Tenant
	}
	return stackID(n, kind.Parent()) + "/" + stackNames[kind]
}

func stackRoute(n *acctest.Node, kind andyx.Kind) string {
	if kind.IsLeaf() {
		return fmt.Sprintf("%s/%ss/%s", stackRoute(n, andyx.Topic), kind, stackNames[kind])
	}
	return harness.Route(stackID(n, kind))
}

// with returns a copy with other arguments for one kind.
func (s stack) with(kind andyx.Kind, arguments ...string) stack {
	next := stack{}
	maps.Copy(next, s)
	next[kind] = strings.Join(arguments, "\n")
	return next
}

func (s stack) hcl(n *acctest.Node) string { return s.downTo(n, andyx.Subscription) }

// downTo writes the resources, with whichever required arguments the stack does not set.
func (s stack) downTo(n *acctest.Node, last andyx.Kind) string {
	var out strings.Builder
	for _, kind := range andyx.Kinds[:last] {
		required := map[string]string{"name": fmt.Sprintf("%q", stackNames[kind])}
		switch kind {
		case andyx.Tenant:
			required["name"] = fmt.Sprintf("%q", n.Tenant)
		case andyx.Producer:
			required["access_mode"] = `"single"`
		case andyx.Subscription:
			required["type"] = `"unique"`
		}
		if kind != andyx.Tenant {
			required[kind.Parent().String()+"_id"] = address(kind.Parent()) + ".id"
		}
		fmt.Fprintf(&out, "resource \"andyx_%s\" \"it\" {\n%s\n", kind, s[kind])
		for name, value := range required {
			if !strings.Contains("\n"+s[kind], "\n"+name+" =") {
				fmt.Fprintf(&out, "%s = %s\n", name, value)
			}
		}
		out.WriteString("}\n")
	}
	return out.String()
}

// everything sets each argument that v3.0.0 stores to something other than its default.
var everything = stack{
	andyx.Tenant: `active = false
authorization_enabled = true
encryption_enabled = true
product_auto_creation = false
retention = { soft_ttl = "1w", hard_ttl = "2w" }`,
	andyx.Product: `description = "Web shop & more: 100% + \"tax\""
authorization_enabled = true
component_auto_creation = true
retention = { soft_ttl = "90m" }`,
	andyx.Component: `description = "two\nlines"
authorization_enabled = true
enforce_schema_validation = true
topic_auto_creation = false
subscription_auto_creation = false
producer_auto_creation = false
retention = { hard_ttl = "1d12h" }`,
	andyx.Topic: `description = " zamówienia "
storage = {
  write_buffer_size_bytes = 5000000000, max_write_buffer_number = 3, max_write_buffer_size_to_maintain = 7
  min_write_buffer_number_to_merge = 0, max_background_compactions = 5, max_background_flushes = 2
}`,
	andyx.Producer:     "access_mode = \"Multiple\"\ndescription = \"a=b&c#d\"",
	andyx.Subscription: "type = \"shared\"\nmode = \"NonResilient\"\ninitial_position = \"latest\"",
}

func all(action string) acctest.Changes {
	changes := acctest.Changes{}
	for _, kind := range andyx.Kinds {
		changes[address(kind)] = action
	}
	return changes
}

// applied is a CLI whose configuration is on the node.
func applied(t *testing.T, n *acctest.Node, config ...string) *acctest.CLI {
	t.Helper()
	cli := acctest.NewCLI(t, n).Configure(config...)
	cli.Apply().OK()
	return cli
}

func runSteps(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	acctest.RequireCLI(t)
	resource.Test(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"andyx": func() (tfprotov6.ProviderServer, error) { return provider.NewServer(acctest.NewProvider()), nil }, //nolint:unparam // The library gives the signature.
		},
		Steps: steps,
	})
}

func before(checks ...plancheck.PlanCheck) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: checks}
}

func plans(action plancheck.ResourceActionType, addresses ...string) resource.ConfigPlanChecks {
	var checks []plancheck.PlanCheck
	for _, address := range addresses {
		checks = append(checks, plancheck.ExpectResourceAction(address, action))
	}
	return before(checks...)
}

func at(dotted string) tfjsonpath.Path {
	names := strings.Split(dotted, ".")
	p := tfjsonpath.New(names[0])
	for _, name := range names[1:] {
		p = p.AtMapKey(name)
	}
	return p
}

func has(address, attribute string, want knownvalue.Check) statecheck.StateCheck {
	return statecheck.ExpectKnownValue(address, at(attribute), want)
}

var text = knownvalue.StringExact

// onNode is a state check that asks the node instead.
type onNode func() error

func (f onNode) CheckState(_ context.Context, _ statecheck.CheckStateRequest, resp *statecheck.CheckStateResponse) {
	resp.Error = f()
}

func nodeHolds(n *acctest.Node, route, fields string) onNode {
	return func() error { return n.Holds(route, fields) }
}

func nodeKeeps(n *acctest.Node, kind andyx.Kind, want acctest.TTLs) onNode {
	return func() error {
		if got := n.TTLs(stackID(n, kind)); !maps.Equal(got, want) {
			return fmt.Errorf("the %s has the policies %v, want %v", kind, got, want)
		}
		return nil
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
