package export

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func readNode(t *testing.T, n *acctest.Node, ids ...string) *andyx.Snapshot {
	t.Helper()
	node, err := client.New(client.Options{Endpoint: n.Endpoint, Username: "readonly", Password: "readonly"})
	n.Check(err)
	var scopes []andyx.Path
	for _, id := range ids {
		scope, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, id)
		n.Check(err)
		scopes = append(scopes, scope)
	}
	found, err := Read(t.Context(), node, scopes, nil)
	n.Check(err)
	return found
}

// A name that came back changed would leave its import without a resource, and a description would plan an update.
func TestNamesAndDescriptionsComeBackFromYAMLUnchanged(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	names := []string{
		"no", "Y", "off", "null", "~", "1.10", "007", "0x1F", "1e3", "1_000", ".inf", "2024-01-01", "<<", "=", "${x}", "%{if}", "$${x}", `"a"`, "it's", `a\n`,
		"a #b", "- a", "*a", "&a", "!a", "? a", "[a]", "{a}", "a, b", "|", "---", "日本語", "שלום", "😀", "a\u2028b", "a\ufeffb", strings.Repeat("long ", 25) + "one",
	}
	texts := []string{"a: b", " a ", "a\n\n  b\n", "a\r\nb", "a\tb", "a\u0085b", "\x1b", "12:30", `{"version": 1.0}`, "topics:\ntopics:", strings.Repeat("many  words ", 40)}
	n.Fill(names...)
	n.Fill("default/p", "default/bad\u2028:name", "default/e\u0301", "default/p/"+strings.Repeat("c", 128))
	for i, text := range append(texts, names...) {
		n.OutOfBand(http.MethodPost, harness.Route(fmt.Sprint("default/p/c", i))+"?description="+url.QueryEscape(text), "{}")
	}

	found := readNode(t, n)
	module, err := ParseModule(DefaultModule)
	n.Check(err)
	var catalog, imports strings.Builder
	n.Check(WriteCatalog(found, &catalog, io.Discard))
	n.Check(WriteImports(found, module, &imports, io.Discard))
	for _, text := range []string{catalog.String(), imports.String()} {
		holds(t, text, `# product "default/bad\u2028:name" is commented out`, "is left out: its name is not in Unicode")
	}
	cli := acctest.NewCatalog(t, n)
	cli.WriteCatalog("node.yaml", catalog.String())
	cli.Write("imports.tf", imports.String())
	// Besides those: the tenants default and public, the product and its long component.
	cli.ReadOnlyPlan().OnlyImports(2*len(names) + len(texts) + 4)
}

func TestImportsGoUnderAnyModuleAddress(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	found := readNode(t, n, "default")
	for _, address := range []string{"module.a", "module.a[0]", `module.team["a.b\""].module.catalog`} {
		module, err := ParseModule(address)
		n.Check(err)
		var out strings.Builder
		n.Check(WriteImports(found, module, &out, &out))
		holds(t, out.String(), "to = "+address+`.andyx_tenant.this["default"]`)
	}
	for _, address := range []string{"", "catalog", "module", "module.a.", "module.a.b", "module.a[b]", "module.a b"} {
		if _, err := ParseModule(address); err == nil {
			t.Errorf("%q is taken as a module", address)
		}
	}
}
