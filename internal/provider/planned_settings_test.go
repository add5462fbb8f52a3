package provider_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

const inheritedTTL = `
data "andyx_topic" "it" { id = andyx_topic.it.id }
output "ttl" { value = data.andyx_topic.it.effective.retention.hard_ttl }
`

func TestAccADataSourceReportsWhatAppliesAfterThePlan(t *testing.T) {
	n := acctest.AnyNode(t)
	const copied = `resource "andyx_product" "copy" {
		tenant_id = andyx_tenant.it.id
		name      = "copy"
		retention = { hard_ttl = data.andyx_topic.it.effective.retention.hard_ttl }
	}`
	config := func(ttl string) string {
		return n.Provider() + stack{andyx.Product: hard(ttl)}.hcl(n) + inheritedTTL + copied
	}
	runSteps(t, resource.TestStep{Config: config("30d")}, resource.TestStep{
		Config:           config("90d"),
		ConfigPlanChecks: before(plancheck.ExpectKnownOutputValue("ttl", text("90d"))),
		ConfigStateChecks: []statecheck.StateCheck{
			has("andyx_product.copy", "retention.hard_ttl", text("90d")), nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Hard: 90 * 1440}),
		},
	})
}

func TestAConditionOnAnInheritedValueFailsThePlanThatWouldBreakIt(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	const checked = `output "limited" {
		value = true
		precondition {
			condition     = data.andyx_topic.it.effective.retention.hard_ttl != null
			error_message = "Orders would be kept for ever."
		}
	}`
	cli := applied(t, n, stack{andyx.Product: hard("30d")}.hcl(n), inheritedTTL, checked)
	cli.Configure(stack{}.hcl(n), inheritedTTL, checked).Plan().Fails("kept for ever")
}

func TestADataSourceBelowAnUnknownValueReportsTheNodeAndNamesItsDependsOn(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Product: hard("30d")}.hcl(n), inheritedTTL)
	cli.Configure(stack{andyx.Product: "retention = { hard_ttl = terraform_data.ttl.output }"}.hcl(n), inheritedTTL, `resource "terraform_data" "ttl" { input = "90d" }`).
		Apply().Warns("may be out of date", `"retention"`, "depends_on = [andyx_product.shop]").HasOutput("ttl", `"30d"`)
}

func TestADataSourceForAnObjectOutsideThePlanReportsTheNode(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Product: hard("30d")}.hcl(n))
	n.Fill(stackID(n, andyx.Component) + "/other")
	cli.Configure(stack{andyx.Product: hard("90d")}.hcl(n), strings.Replace(inheritedTTL, "andyx_topic.it.id", `"${andyx_component.it.id}/other"`, 1)).
		Apply().HasOutput("ttl", `"30d"`)
}

func TestADataSourceThatIsReadBeforeALevelIsPlannedGetsAWarning(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/orders")
	config := func(ttl string) string {
		return inheritedTTL + `resource "andyx_topic" "it" {
			component_id = "default/shop/orders"
			name         = "placed"
		}
		resource "andyx_product" "it" {
			tenant_id   = "default"
			name        = "shop"
			description = data.andyx_topic.it.name # so that it is planned last
			` + hard(ttl) + "\n}"
	}
	cli := warningOnly(acctest.NewCLI(t, n)).Configure(n.Provider("adopt_existing = true"), config("30d"))
	cli.Apply().OK()
	cli.Configure(config("90d")).Plan().Warns("may be out of date", "No reference leads", "depends_on")
}
