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

// Each resource has "races" in its address if Terraform need not wait for its parent.
func TestAChangeIsUnorderedIfNoReferenceLeadsToItsNewParent(t *testing.T) {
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
  names = { a = 1 }
}
resource "terraform_data" "after" { depends_on = [andyx_product.p] }
resource "terraform_data" "other" {}`,
		block("product", "p", `tenant_id = "default"`, `name = "p"`),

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
		component("races_variable", "product_id = var.id"),
		component("races_function", `product_id = join("/", ["default", "p"])`),
		component("races_workspace", `product_id = "${terraform.workspace}/p"`),
		component("races_each", literal, "for_each = local.names"),
		component("races_depends_on", literal, "depends_on = [terraform_data.other]"),
		module("races", literal),
		block("topic", "races_ancestor", `component_id = "${andyx_product.p.id}/reference"`, `name = "a"`),
		block("topic", "races_output", `component_id = "${module.input.product_id}/m_input"`, `name = "c"`),
		block("token", "races", `scope_id = "default/p"`, `roles = ["produce"]`, `valid_for = "9d"`))
	cli.Write("json.tf.json", `{"resource": {"andyx_component": {"json": {"product_id": "${andyx_product.p.id}", "name": "json"}}}}`)
	n.Check(os.Mkdir(filepath.Join(cli.Dir, "child"), 0o700))
	cli.Write("child/main.tf", harness.Requirements+`
variable "name" {}
variable "product_id" {}
output "id" { value = andyx_component.it.id }
output "product_id" { value = var.product_id }
`+block("component", "it", "product_id = var.product_id", "name = \"m_${var.name}\""))
	cli.Run("get").OK()

	plan := planned(t, cli)
	got := map[string]bool{plan.Tokens[0].Address: plan.Tokens[0].Unordered}
	for _, c := range plan.Objects {
		got[c.Address] = c.Unordered
	}
	for address, unordered := range got {
		if unordered != strings.Contains(address, "races") {
			t.Errorf("%s is unordered: %t", address, unordered)
		}
	}
	if len(got) != 24 {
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
	if c.Adopts != review.Maybe {
		t.Errorf("adopts: %d", c.Adopts)
	}
}
