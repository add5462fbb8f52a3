package export

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func parseModuleFile(t *testing.T, name string) hclsyntax.Blocks {
	text, err := os.ReadFile(filepath.Join(acctest.CatalogModule, name))
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if err != nil || diags.HasErrors() || !ok {
		t.Fatal(err, diags)
	}
	return body.Blocks
}

func argumentNames(attributes map[string]schema.Attribute) (names []string) {
	for name, attribute := range attributes {
		if attribute.IsRequired() || attribute.IsOptional() {
			names = append(names, name)
		}
	}
	return names
}

func TestTheModuleTakesEveryArgumentOfTheResources(t *testing.T) {
	same := func(what string, got, want []string) {
		if got, want := slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
			t.Errorf("%s of the catalog module has %v, and the resource needs %v", what, got, want)
		}
	}
	passed := map[string][]string{}
	for _, block := range parseModuleFile(t, "main.tf") {
		if block.Type == "resource" {
			passed[block.Labels[0]] = slices.Collect(maps.Keys(block.Body.Attributes))
		}
	}
	locals := parseModuleFile(t, "modules/files/schema.tf")[0].Body.Attributes
	sections, _ := locals["schema"].Expr.Value(nil)
	nestedKeys, _ := locals["nested_keys"].Expr.Value(nil)

	schemas := map[string]schema.Schema{}
	for _, create := range acctest.NewProvider().Resources(t.Context()) {
		var about resource.MetadataResponse
		var described resource.SchemaResponse
		create().Metadata(t.Context(), resource.MetadataRequest{ProviderTypeName: "andyx"}, &about)
		create().Schema(t.Context(), resource.SchemaRequest{}, &described)
		schemas[about.TypeName] = described.Schema
	}
	for _, kind := range andyx.Kinds {
		attributes := schemas[kind.ResourceType()].Attributes
		same("main.tf: "+kind.ResourceType(), passed[kind.ResourceType()], append(argumentNames(attributes), "for_each"))
		keys := slices.DeleteFunc(argumentNames(attributes), func(name string) bool { return name == "name" || name == kind.ParentArgument() })
		same("schema.tf: "+kind.String(), slices.Collect(maps.Keys(sections.GetAttr(kind.String()+"s").GetAttr("keys").AsValueMap())), keys)
		for name, attribute := range attributes {
			if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
				same("schema.tf: "+name, slices.Collect(maps.Keys(nestedKeys.GetAttr(name).AsValueMap())), argumentNames(nested.Attributes))
			}
		}
	}
}

func TestTheModuleReadsFilesAsPeopleTypeThem(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCatalog(t, n)
	cli.Write("outputs.tf", `output "topics" { value = [module.catalog.ids.topics, module.catalog.uris.topics] }`)
	for name, text := range map[string]string{
		"empty.yaml":    "",
		"comments.yaml": "\ufeff# nothing yet\r\n\r\n  # topics:",
		"marker.yaml":   "---\ntopics:\n",
		".hidden.yaml":  "not: a catalog",
		"notes.txt":     "not: a catalog",
		"windows.yml":   "\ufefftenants:\r\n  '007':\r\nproducts:\r\n  andyx://007/p/: # ours\r\n    retention:\r\n      hard_ttl: 1w\r\n",
		"team/c.yaml": `components:
    007/p/c: &closed
        topic_auto_creation: no
    007/p/d:
        <<: *closed
        description: |
            note: one
            note: two
topics:
    007/p/c/t:
producers: { 007/p/c/t/x: { access_mode: Single } }
subscriptions:
    007/p/c/t/x: { type: shared, mode: }
`,
	} {
		cli.WriteCatalog(name, text)
	}
	cli.Apply().OK().HasOutput("topics", `[{"007/p/c/t": "007/p/c/t"}, {"007/p/c/t": "andyx://007/p/c/t"}]`)

	var out strings.Builder
	n.Check(WriteCatalog(readNode(t, n, "007"), &out, &out))
	const want = `tenants:
  "007":
products:
  "007/p": {retention: {hard_ttl: 7d}}
components:
  "007/p/c": {topic_auto_creation: false}
  "007/p/d": {description: "note: one\nnote: two\n", topic_auto_creation: false}
topics:
  "007/p/c/t":
producers:
  "007/p/c/t/x": {access_mode: single}
subscriptions:
  "007/p/c/t/x": {type: shared}
`
	if out.String() != want {
		t.Errorf("the node holds:\n%s", &out)
	}

	n.Check(os.RemoveAll(filepath.Join(cli.Dir, "catalog")))
	if plan := cli.Plan().Fails(`"catalog" does not exist, or has no .yaml or .yml file`); len(plan.Changes) > 0 {
		t.Errorf("without a file it planned %v", plan.Changes)
	}
	cli.WriteCatalog("failed-export.yaml", "")
	if plan := cli.Plan().Fails(`Every file in "catalog" is empty`); len(plan.Changes) > 0 {
		t.Errorf("with only an empty file it planned %v", plan.Changes)
	}
}

func TestEachMistakeInACatalogIsNamedAndNothingIsPlanned(t *testing.T) {
	cli := acctest.NewCatalog(t, acctest.Sandbox(t, sandbox.Recorded))
	cli.WriteCatalog("sound.yaml", "products:\n  default/p:")
	var want []string
	for i, mistake := range []struct{ text, says string }{
		{"topic:\n  a/b/c/d:", `FILE has the unknown key "topic"`},
		{"topics:\n  a/b/c/key: {title: x}", `FILE: "a/b/c/key" in topics has the unknown key "title"`},
		{"topics:\n  a/b/c/ttl: {retention: {hard_ttl: 1d}}", `FILE: "a/b/c/ttl" in topics has the unknown key "retention"`},
		{"products:\n  a/nested: {retention: {hard: 1d}}", `FILE: "a/nested" in products has the unknown key "retention.hard"`},
		{"topics:\n  a/b/c:", `FILE: "a/b/c" in topics is not an id of that kind. Write it as tenant/product/component/topic`},
		{"products:\n  andyx://default/p:", `"default/p" is in products more than once: in FILE and catalog/sound.yaml`},
		{"topics:\n  a/b/c/one:\n\ntopics:\n  a/b/c/two:", `FILE has the key "topics" more than once`},
		{"topics:\n  a/b/c/same: {description: x}\n\n# again\n  a/b/c/same:", `FILE: "a/b/c/same" is in topics more than once`},
		{" topics:\n  a/b/c/in1:\n topics:\n  a/b/c/in2:", `FILE has the key "topics" more than once`},
		{"topics:\n  a/b/c/tab: {description: x}\n  \"a/b/c/tab\":\t\n", `FILE: "a/b/c/tab" is in topics more than once`},
		{"topics:\n  a/b/c/up:\n    description: x\n  # a/b/c/old:\n    description: z", `FILE: "a/b/c/up" in topics has the key "description" more than once`},
		{"products:\n  a/flow: {retention: {hard_ttl: 9d, hard_ttl: 1d}}", `FILE: "a/flow" in products has the key "hard_ttl" more than once`},
		{"topics:\n  a/b/c/m1: &m {description: x}\n  a/b/c/m2: {description: z, <<: *m}", `FILE: "a/b/c/m2" in topics has "description" before <<`},
		{"\xff\xfet\x00", `FILE is not UTF-8 text`},
		{"topics:\n  - a/b/c/d", `FILE: topics is not a map`},
		{"- a/b/c/d", `FILE is not a map`},
		{"topics:\n  a/b/c/word: text", `FILE: "a/b/c/word" in topics has a value that is not a map`},
		{"subscriptions:\n  a/b/c/d/e:", `FILE: "a/b/c/d/e" in subscriptions lacks the key "type"`},
		{"products:\n  a/flat: {retention: 30d}", `FILE: "a/flat" in products has retention = "30d". It must be a map`},
		{"products:\n  a/text: {description: 1.10}", `FILE: "a/text" in products has description = 1.1. It must be text`},
		{"tenants:\n  no: {active: false}", `FILE: "false" in tenants is not what the file says`},
		{"topics:\n\ta/b/c/d:", `FILE is not valid YAML`},
	} {
		name := fmt.Sprintf("%d.yaml", i)
		cli.WriteCatalog(name, mistake.text)
		want = append(want, strings.Replace(mistake.says, "FILE", "catalog/"+name, 1))
	}
	plan := cli.Plan().Fails("yamldecode", "on line")
	for _, says := range want {
		plan.Fails(says)
	}
	if len(plan.Changes) > 0 || len(plan.Errors) != 2 {
		t.Errorf("it planned %v, with the errors %v", plan.Changes, plan.Errors)
	}
}
