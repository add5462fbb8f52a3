package cli

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func exported(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := Run(t.Context(), "1.2.3", append([]string{"export"}, args...), strings.NewReader(""), &stdout, &stderr); status != 0 {
		t.Fatalf("export %q: status %d:\n%s", args, status, &stderr)
	}
	return stdout.String()
}

// adopt adds an export to a catalog.
func adopt(t *testing.T, c acctest.Catalog, name string, args ...string) {
	t.Helper()
	c.WriteCatalog(name+".yaml", exported(t, slices.Concat(args, []string{"--format", "yaml"})...))
	c.Write(name+".tf", exported(t, slices.Concat(args, []string{"--format", "imports"})...))
}

func TestTeamsAdoptANodeIntoTheirCatalogs(t *testing.T) {
	n := startNode(t)
	ids := n.FillAsClientsDo()
	n.Fill("default/billing/invoices/sent")
	n.Check(n.Connect(sandbox.Subscription, "default/shop/orders/placed", "billing"))
	n.ResetRequests()

	billing, shop := acctest.NewCatalog(t, n), acctest.NewCatalog(t, n)
	adopt(t, billing, "billing", "default/billing", "default/shop/orders/placed/billing", "default/billing/invoices")
	billing.Apply().OnlyImports(4)
	adopt(t, shop, "shop", "default", "--except", stateOf(billing.CLI))
	shop.Apply().OnlyImports(len(ids))

	printed(t, 0, "drift "+stateOf(billing.CLI)+" "+stateOf(shop.CLI), "no drift")
	if writes := n.Writes(); len(writes) > 0 {
		t.Errorf("adopting wrote %v", writes)
	}
}

var exportLine = regexp.MustCompile(`(?m)^ +(.*terraform-provider-andyx export.*)$`)

// pastedExport has a shell split the one export command that drift prints, and returns its arguments.
func pastedExport(t *testing.T, stdin string, states ...string) []string {
	t.Helper()
	var out strings.Builder
	Run(t.Context(), "1.2.3", append([]string{"drift"}, states...), strings.NewReader(stdin), &out, &out)
	commands := exportLine.FindAllStringSubmatch(out.String(), -1)
	if len(commands) != 1 {
		t.Fatalf("drift printed %d export commands:\n%s", len(commands), &out)
	}
	script := strings.NewReplacer("terraform-provider-andyx export", `printf '%s\n'`, "terraform state pull |", "echo PIPED;").Replace(commands[0][1])
	words, err := exec.CommandContext(t.Context(), "sh", "-c", script).Output()
	if err != nil {
		t.Fatal(script, err)
	}
	return strings.Split(strings.TrimSpace(string(words)), "\n")
}

func TestOneExportAndOneApplyTakeInWhatClientsCreated(t *testing.T) {
	n := startNode(t)
	n.Fill("default/shop/orders/theirs")
	team := acctest.NewCatalog(t, n)
	team.WriteCatalog("team.yaml", "topics:\n  default/shop/orders/placed:\nsubscriptions:\n  default/shop/orders/theirs/audit: {type: shared}")
	team.Apply().OK()
	state := filepath.Join(t.TempDir(), "the team's state.json")
	n.Check(os.WriteFile(state, []byte(team.ReadFile("terraform.tfstate")), 0o600))

	n.Fill("-dash/p", "default/shop/it's $HOME/t", "default/shop/orders/placed/web", "default/shop/orders/theirs/audit")
	args := pastedExport(t, "", state)
	ids := []string{"andyx://-dash", "default/shop/it's $HOME", "default/shop/orders/placed/web", "default/shop/orders/theirs"}
	if !slices.Equal(args, append([]string{"--except", state}, ids...)) {
		t.Errorf("the command has %q", args)
	}
	if got := pastedExport(t, team.ReadFile("terraform.tfstate")); !slices.Equal(got, append([]string{"PIPED", "--except", "-"}, ids...)) {
		t.Errorf("for standard input the command has %q", got)
	}
	team.Write("undeclared.tf", exported(t, args...))
	team.Apply().OnlyImports(7)
	printed(t, 0, "drift "+stateOf(team.CLI), "no drift")

	// So many are named by their parent, and these go into the catalog.
	const many = 51
	for i := range many {
		n.Fill("default/shop/orders/placed/p" + strconv.Itoa(i))
	}
	args = pastedExport(t, "", stateOf(team.CLI))
	if !slices.Equal(args, []string{"--except", stateOf(team.CLI), "default/shop/orders/placed"}) {
		t.Errorf("for many objects the command has %q", args)
	}
	n.Fill("default/shop/orders/theirs/line\nbreak")
	if got := pastedExport(t, "", stateOf(team.CLI)); !slices.Equal(got, append(slices.Clone(args), "default/shop/orders/theirs")) {
		t.Errorf("for a name that cannot be pasted the command has %q", got)
	}
	adopt(t, team, "more", args...)
	team.Apply().OnlyImports(many)
	printed(t, 0, "drift --scope default/shop/orders/placed "+stateOf(team.CLI), "no drift")
	printed(t, 0, "export default/shop/orders --except "+stateOf(team.CLI), `!resource "andyx_topic"`, `resource "andyx_component"`)
	printed(t, 0, "export default/shop/orders/placed --except "+stateOf(team.CLI), "nothing to export")
	printed(t, 1, "export --except none.json", "in --except, none.json")
}

func TestTheCatalogsOfTwoNodesDifferOnlyWhereTheNodesDo(t *testing.T) {
	catalog := func(hardTTL int64, ids ...string) []string {
		n := startNode(t)
		n.Fill(ids...)
		n.FillAsClientsDo()
		n.Check(n.Damage(sandbox.Component, "default/a/broken"))
		n.SetTTLs("default/a", acctest.TTLs{acctest.Hard: hardTTL})
		n.IssueToken("default/a", `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"]}`)
		return strings.Split(exported(t, "--format", "yaml"), "\n")
	}
	staging := catalog(60, "default/a/broken", "default/a/c/t", "default/a/c/trial", "default/a/c/no:colon")
	production := catalog(1440, "default/a/c/no:colon", "default/a/c/t", "default/a/broken")

	without := func(lines []string, differing ...string) []string {
		rest := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(differing, line) })
		if len(rest) != len(lines)-len(differing) {
			t.Errorf("%q are not all in %q", differing, lines)
		}
		return rest
	}
	staging = without(staging, "  default/a: {retention: {hard_ttl: 1h}}", "  default/a/c/trial:")
	production = without(production, "  default/a: {retention: {hard_ttl: 1d}}")
	if !slices.Equal(staging, production) {
		t.Errorf("the rest differs too:\n%s\n\n%s", strings.Join(staging, "\n"), strings.Join(production, "\n"))
	}
}

func TestOneCatalogIsPromotedWithEachNodesOwnStateAndAcceptance(t *testing.T) {
	const catalog = "products:\n  default/shop: {retention: {hard_ttl: 30d}}\ncomponents:\n  default/shop/c:\ntopics:\n  default/shop/c/t:\n"
	shortened := acctest.Changes{`module.catalog.andyx_product.this["default/shop"]`: "update"}
	policy := writeFile(t, "")
	var accepted, earlierState string
	catalogs := map[string]bool{}
	for range []string{"staging", "production"} {
		n := startNode(t)
		c := acctest.NewCatalog(t, n)
		c.Setenv("ANDYX_POLICY_FILE", policy)
		c.WriteCatalog("shop.yaml", catalog)
		c.Apply().OK()

		// The block that staging needed is in the file by now, and does not count for production.
		c.WriteCatalog("shop.yaml", strings.Replace(catalog, "30d", "7d", 1))
		refusal := c.Apply().Fails("retention-shortened", n.Fingerprint()).Errors[0].Detail
		block := regexp.MustCompile(`(?s)accept "retention-shortened".*?\}`).FindString(refusal)
		accepted += strings.ReplaceAll(block, `= ""`, `= "A week is enough."`) + "\n"
		n.Check(os.WriteFile(policy, []byte(accepted), 0o600))
		c.Apply().Plans(shortened)

		catalogs[exported(t, "--format", "yaml")] = true
		if earlierState != "" {
			printed(t, 0, "export --except "+earlierState, "holds objects of another node", "!default/shop")
		}
		earlierState = stateOf(c.CLI)
	}
	if got := slices.Collect(maps.Keys(catalogs)); len(got) != 1 || !strings.Contains(got[0], "hard_ttl: 7d") {
		t.Errorf("the nodes hold %q", got)
	}
}
