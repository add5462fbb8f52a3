package tffile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/sandbox"
)

// Each resource has "races" in its address if nothing can make Terraform wait.
func TestAChangeIsUnorderedIfNothingAtOrAboveItsBlockRefersToAnything(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	component := func(name string, arguments ...string) string {
		return block("component", name, append(arguments, `name = "`+name+`"`)...)
	}
	module := func(name string, arguments ...string) string {
		return "module \"" + name + "\" {\nsource = \"./child\"\nname = \"" + name + "\"\n" + strings.Join(arguments, "\n") + "\n}\n"
	}
	const literal, reference = `product_id = "default/p"`, "product_id = andyx_product.p.id"
	cli := acctest.NewCLI(t, n).Configure(`
variable "id" { default = "default/p" }
locals {
  id    = andyx_product.p.id
}
resource "terraform_data" "after" { depends_on = [andyx_product.p] }
resource "terraform_data" "other" {}`,
		block("product", "p", "depends_on = [terraform_data.other]", `tenant_id = "default"`, `name = "p"`),

		component("reference", reference),
		component("local", "product_id = local.id"),
		component("each", "for_each = { a = local.id }", "product_id = each.value"),
		component("count", literal, "count = length([andyx_product.p])"),
		component("argument", literal, "description = andyx_product.p.name"),
		component("depends_on", literal, "depends_on = [terraform_data.after]"),
		module("input", reference),
		module("depends_on", literal, "depends_on = [andyx_product.p]"),
		module("each", "for_each = { a = andyx_product.p.id }", "product_id = each.value"),
		block("topic", "output", `component_id = module.input.id`, `name = "a"`),
		block("topic", "keyed_output", `component_id = module.each["a"].id`, `name = "a"`),
		block("topic", "module", `component_id = "default/p/m_input"`, `name = "b"`, "depends_on = [module.input]"),

		component("races", literal),
		component("variable", "product_id = var.id"),
		component("races_function", `product_id = join("/", ["default", "p"])`),
		component("workspace", `product_id = "${terraform.workspace}/p"`),
		component("local_description", literal, "description = local.id"),
		component("other", literal, "depends_on = [terraform_data.other]"),
		module("races", literal),
		block("topic", "ancestor", `component_id = "${andyx_product.p.id}/reference"`, `name = "a"`),
		block("topic", "other_output", `component_id = "${module.input.product_id}/m_input"`, `name = "c"`),
		block("token", "races", `scope_id = "default/p"`, `roles = ["produce"]`, `valid_for = "9d"`))
	cli.Write("json.tf.json", `{"resource": {"andyx_component": {"json": {"product_id": "${andyx_product.p.id}", "name": "json"}}}}`)
	n.Check(os.Mkdir(filepath.Join(cli.Dir, "child"), 0o700))
	cli.Write("child/main.tf", harness.Requirements+`
variable "name" {}
variable "product_id" {}
output "id" { value = andyx_component.it.id }
output "product_id" { value = var.product_id }
`+block("component", "it", "product_id = var.product_id", "name = \"m_${var.name}\"")+block("product", "constant", `tenant_id = "default"`, `name = "q"`))
	cli.Run("get").OK()

	plan := planned(t, cli)
	got := map[string]bool{plan.Tokens[0].Address: plan.Tokens[0].Unordered}
	for _, c := range plan.Objects {
		got[c.Address] = c.Unordered
	}
	for address, unordered := range got {
		if unordered != (strings.Contains(address, "races") && address != "module.races.andyx_component.it") {
			t.Errorf("%s is unordered: %t", address, unordered)
		}
	}
	if len(got) != 28 {
		t.Errorf("the plan has %d resources", len(got))
	}
}

func TestATemplateInAJSONFileIsNoConstant(t *testing.T) {
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded)).Configure(`
variable "adopt" { default = true }
resource "terraform_data" "later" {}`)
	cli.Write("json.tf.json", `{
		"provider": {"andyx": {"adopt_existing": "${var.adopt}"}},
		"resource": {"andyx_component": {"c": {"product_id": "default/p", "name": "c", "description": "${terraform_data.later.id}"}}}
	}`)
	c := hasChanges(t, planned(t, cli), "andyx_component.c create >default/p/c unknown[description]")["andyx_component.c"]
	if c.Adopts == review.No {
		t.Errorf("adopts: %d", c.Adopts)
	}
}

func TestAdoptExistingIsReadFromARootVariable(t *testing.T) {
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded))
	for expression, want := range map[string]review.Answer{
		"true": review.Yes, "false": review.No, "var.on": review.Yes, "var.off": review.Maybe, "!var.off": review.Maybe, "local.on": review.Maybe,
		"null": review.No, "coalesce(var.unset, true)": review.Maybe,
	} {
		cli.Configure(`variable "on" { default = true }`, `variable "off" { default = false }`, `variable "unset" { default = null }`, `locals { on = true }`,
			`provider "andyx" { adopt_existing = `+expression+` }`, block("product", "p", `tenant_id = "default"`, `name = "p"`))
		equal(t, expression, planned(t, cli).Objects[0].Adopts, want)
	}
}
