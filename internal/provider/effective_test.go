package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

// levels declares a tenant, product and component with these arguments, and reads a topic in them.
func levels(label, name string, arguments [3]string) string {
	return strings.NewReplacer("LABEL", label, "NAME", name).Replace(fmt.Sprintf(`
resource "andyx_tenant" "LABEL" {
  name = "NAME"
  %s
}
resource "andyx_product" "LABEL" {
  tenant_id = andyx_tenant.LABEL.id
  name = "p"
  %s
}
resource "andyx_component" "LABEL" {
  product_id = andyx_product.LABEL.id
  name = "c"
  %s
}
data "andyx_component" "LABEL" { id = andyx_component.LABEL.id }
`, arguments[0], arguments[1], arguments[2]))
}

func TestAccTheNearestRetentionDecidesInAll64Placements(t *testing.T) {
	n := acctest.AnyNode(t)
	config := n.Provider()
	var checks []statecheck.StateCheck
	for placement := range 64 {
		label := fmt.Sprintf("p%d", placement)
		name := n.Tenant + label
		ids := [3]string{name, name + "/p", name + "/p/c"}
		var arguments [3]string
		want := map[string]knownvalue.Check{"source": text("none"), "source_id": knownvalue.Null()}
		for _, ttl := range []string{"soft_ttl", "hard_ttl"} {
			want[ttl], want[ttl+"_minutes"] = knownvalue.Null(), knownvalue.Null()
		}
		overridden := []knownvalue.Check{}
		for level := 2; level >= 0; level-- {
			own := map[string]knownvalue.Check{"source_id": text(ids[level]), "soft_ttl": knownvalue.Null(), "hard_ttl": knownvalue.Null()}
			minutes := map[string]int64{}
			var written []string
			for i, ttl := range []string{"soft_ttl", "hard_ttl"} {
				if hours := int64(1 + level + 10*i); placement>>(2*level+i)&1 == 1 {
					written = append(written, fmt.Sprintf(`%s = "%dm"`, ttl, 60*hours))
					own[ttl], minutes[ttl] = text(fmt.Sprintf("%dh", hours)), 60*hours
				}
			}
			if written == nil {
				continue
			}
			arguments[level] = "retention = { " + strings.Join(written, ", ") + " }"
			if placement>>(2*level+2) != 0 { // a lower level has a retention
				overridden = append(overridden, knownvalue.ObjectExact(own))
				continue
			}
			want["source"], want["source_id"] = text([]string{"tenant", "product", "component"}[level]), own["source_id"]
			for ttl, value := range minutes {
				want[ttl], want[ttl+"_minutes"] = own[ttl], knownvalue.Int64Exact(value)
			}
		}
		want["overridden"] = knownvalue.ListExact(overridden)
		config += levels(label, name, arguments)
		checks = append(checks, has("data.andyx_component."+label, "effective.retention", knownvalue.ObjectExact(want)))
	}
	runSteps(t, resource.TestStep{Config: config, ConfigStateChecks: checks})
}

func TestAccAuthorizationAddsUpInAll8Placements(t *testing.T) {
	n := acctest.AnyNode(t)
	config := n.Provider()
	var checks []statecheck.StateCheck
	for placement := range 8 {
		label := fmt.Sprintf("p%d", placement)
		var arguments [3]string
		want := []knownvalue.Check{}
		for level, suffix := range []string{"", "/p", "/p/c"} {
			if placement>>level&1 == 1 {
				arguments[level] = "authorization_enabled = true"
				want = append(want, text(n.Tenant+label+suffix))
			}
		}
		config += levels(label, n.Tenant+label, arguments)
		checks = append(checks, has("data.andyx_component."+label, "effective.required_tokens", knownvalue.ListExact(want)))
	}
	runSteps(t, resource.TestStep{Config: config, ConfigStateChecks: checks})
}

func dataSources() string {
	var config string
	for _, kind := range andyx.Kinds {
		config += fmt.Sprintf("data \"andyx_%s\" \"it\" { id = %s.uri }\n", kind, address(kind))
	}
	return config
}

func TestAccDataSourcesReportOwnAndInheritedSettings(t *testing.T) {
	n := acctest.AnyNode(t)
	yes, no, null := knownvalue.Bool(true), knownvalue.Bool(false), knownvalue.Null()
	runSteps(t, resource.TestStep{
		Config: n.Provider() + everything.hcl(n) + dataSources(),
		ConfigStateChecks: []statecheck.StateCheck{
			has("data."+tenant, "retention.soft_ttl", text("7d")),
			has("data."+tenant, "effective.component_auto_creation", null),
			has("data."+product, "tenant_id", text(n.Tenant)),
			has("data."+product, "effective.retention.hard_ttl", null),
			has("data."+product, "effective.component_auto_creation", yes),
			has("data."+product, "effective.topic_auto_creation", null),
			has("data."+component, "enforce_schema_validation", yes),
			has("data."+topic, "storage.write_buffer_size_bytes", knownvalue.Int64Exact(5000000000)),
			has("data."+topic, "effective.retention.source_id", text(stackID(n, andyx.Component))),
			has("data."+producer, "access_mode", text("multiple")),
			has("data."+subscription, "mode", text("non_resilient")),
			has("data."+subscription, "effective", knownvalue.ObjectPartial(map[string]knownvalue.Check{
				"tenant_active": no, "encryption_enabled": yes, "product_auto_creation": no, "enforce_schema_validation": yes,
				"topic_auto_creation": no, "subscription_auto_creation": no, "producer_auto_creation": no,
				"required_tokens": knownvalue.ListSizeExact(3),
			})),
		},
	})
}

func TestADataSourceNamesTheMissingLevelAndReadsAnyName(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/a:b/ c")
	cli := acctest.NewCLI(t, n)
	cli.Configure(`data "andyx_topic" "it" { id = "default/shop/none/placed" }`).Plan().Fails(`component "default/shop/none" does not exist`)
	cli.Configure(`data "andyx_topic" "it" { id = "default/shop/a:b/ c" }`, `output "name" { value = data.andyx_topic.it.name }`).
		Apply().HasOutput("name", `" c"`)
}
