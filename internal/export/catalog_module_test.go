package export

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/catalog"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/provider"
	"terraform-provider-andyx/internal/sandbox"
)

func moduleFile(t *testing.T, name string) []byte {
	text, err := os.ReadFile(filepath.Join(acctest.CatalogModule, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parseModuleFile(t *testing.T, name string) hclsyntax.Blocks {
	file, diags := hclsyntax.ParseConfig(moduleFile(t, name), name, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		t.Fatal(diags)
	}
	return body.Blocks
}

func TestTheModuleAndTheReaderTakeEveryArgumentOfTheResources(t *testing.T) {
	blocks := parseModuleFile(t, "main.tf")[1:]
	for i, kind := range andyx.Kinds {
		var want []string
		for name, attribute := range provider.ObjectArguments(t.Context(), kind) {
			passed := blocks[i].Body.Attributes[name]
			if passed == nil || !strings.HasSuffix(string(passed.Expr.Range().SliceBytes(moduleFile(t, "main.tf"))), catalog.Section(kind)+"[each.key]."+name) {
				t.Errorf("the module does not pass %s to %s", name, kind.ResourceType())
			}
			if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
				for inner := range nested.Attributes {
					want = append(want, name+"."+inner)
				}
			} else if name != "name" && name != kind.ParentArgument() {
				want = append(want, name)
			}
		}
		var got []string
		for _, setting := range catalog.Settings(kind) {
			got = append(got, string(setting))
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("the reader takes %v for a %s, and its resource %v", got, kind, want)
		}
	}
}

func TestTheModuleReadsFilesAsPeopleTypeThem(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCatalog(t, n)
	cli.Write("outputs.tf", `output "topics" { value = [module.catalog.ids.topics, module.catalog.uris.topics] }`)
	for name, text := range map[string]string{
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
    007/p/c/t/x: { type: shared, mode: null }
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
}

func TestEachFaultInACatalogIsNamedAndNothingIsPlanned(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCatalog(t, n)
	cli.WriteCatalog("a.yaml", "products:\n  default/p:")
	cli.Apply().OK()
	cli.WriteCatalog("a.yaml", "")
	cli.WriteCatalog("b.yaml", "products:\n  default/${env}:\n  default/q:\n    authorization_enabled:\n    colour: red")
	n.Check(os.Symlink("gone.yaml", filepath.Join(cli.Dir, "catalog", "c.yaml")))
	plan := cli.Plan().Fails("a.yaml line 1: the file is empty", "b.yaml line 2: the id", "b.yaml line 4: authorization_enabled has no value",
		`b.yaml line 5: product "default/q" has the unknown key "colour"`, `c.yaml: this link to "gone.yaml"`)
	if len(plan.Changes) > 0 || len(plan.Errors) != 1 {
		t.Errorf("it planned %v, with the errors %v", plan.Changes, plan.Errors)
	}
}

// callModule makes a working directory that has a copy of a module, and of the sample.
func callModule(t *testing.T, n *acctest.Node, module, arguments string) *acctest.CLI {
	cli := acctest.NewCLI(t, n).Configure("module \"catalog\" {\nsource = \"./module\"\ndirectory = \"example/sample\"\n" + arguments + "\n}")
	n.Check(os.CopyFS(filepath.Join(cli.Dir, "module"), os.DirFS(module)))
	n.Check(os.CopyFS(filepath.Join(cli.Dir, "example"), os.DirFS(acctest.CatalogModule)))
	cli.Run("get").OK()
	return cli
}

func TestTheSampleServesStagingOnItsOwnNodeOrBesideProduction(t *testing.T) {
	acctest.Needs(t, acctest.Functions)
	shared, apart := acctest.Sandbox(t, sandbox.Recorded), acctest.StartSandbox(t, sandbox.Recorded)
	const staging = `overrides = "example/sample-staging"`
	for _, c := range []struct {
		node              *acctest.Node
		arguments, tenant string
		days              int64
	}{{shared, "", "prod", 30}, {apart, staging, "prod", 1}, {shared, staging + "\ntenant_names = { prod = \"staging\" }", "staging", 1}} {
		cli := callModule(t, c.node, acctest.CatalogModule, c.arguments)
		cli.Apply().OK()
		cli.Plan().Empty()
		if got := c.node.TTLs(c.tenant + "/shop"); got[acctest.Hard] != c.days*1440 {
			t.Errorf("with %q, the product has %v", c.arguments, got)
		}
		if has := c.node.Exists(harness.Route(c.tenant + "/shop/orders/load-test")); has != (c.days == 1) {
			t.Errorf("with %q, the topic for load tests exists: %t", c.arguments, has)
		}
	}
}

// A catalog that teams have copied must go on working, so that copy is never edited.
func TestTheModuleOf040StillWorksAndItsStatePlansNoChangeUnderTodays(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	old := callModule(t, n, "testdata/catalog-0.4.0", "")
	old.Apply().OK()
	old.Plan().Empty()
	if acctest.Has(acctest.Functions) {
		today := callModule(t, n, acctest.CatalogModule, "")
		today.Write("terraform.tfstate", old.ReadFile("terraform.tfstate"))
		today.Plan().Empty()
	}
}
