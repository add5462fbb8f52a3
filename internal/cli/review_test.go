package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func init() { acctest.SeedProperties(6) }

func TestMain(m *testing.M) { acctest.Main(m) }

// team is a working directory whose provider may write, while the commands use the readonly role.
func team(t testing.TB, n *acctest.Node, config string) *acctest.CLI {
	cli := acctest.NewCLI(t, n).Configure(config)
	cli.Apply().OK()
	return cli
}

// savePlan plans, and returns the file that holds the plan's JSON.
func savePlan(cli *acctest.CLI, args ...string) (file string, plan acctest.Result) {
	plan = cli.Plan(append(args, "-out=saved")...).OK()
	cli.Write("plan.json", cli.Run("show", "-json", "saved").OK().Output)
	return filepath.Join(cli.Dir, "plan.json"), plan
}

// saveHarmfulPlan is savePlan as a pipeline runs it, with the provider's default gate off for the plan alone.
func saveHarmfulPlan(cli *acctest.CLI) (file string, plan acctest.Result) {
	cli.Setenv("ANDYX_WARN_ONLY", "true")
	defer cli.Setenv("ANDYX_WARN_ONLY", "")
	return savePlan(cli)
}

func tenantHCL(arguments string) string {
	return "resource \"andyx_tenant\" \"prod\" {\nname = \"prod\"\n" + arguments + "\n}\n"
}

func hardTTL(ttl string) string { return fmt.Sprintf("retention = { hard_ttl = %q }", ttl) }

// printed runs a command that must end with this status, and checks what it prints. "!" marks what it must not.
func printed(t testing.TB, status int, args string, fragments ...string) string {
	t.Helper()
	got, stdout, stderr := run(t.Context(), args)
	if got != status || status == 1 && stdout != "" {
		t.Fatalf("%s: status %d, want %d:\n%s%s", args, got, status, stdout, stderr)
	}
	for _, fragment := range fragments {
		if text, absent := strings.CutPrefix(fragment, "!"); strings.Contains(stdout+stderr, text) == absent {
			t.Errorf("%s: %q does not hold for:\n%.5000s%s", args, fragment, stdout, stderr)
		}
	}
	return stdout
}

// document is the part of a command's JSON that the tests look at.
type document struct {
	Findings []findingJSON
	Topics   []struct {
		Address       *string
		Subscriptions []string
		Connected     struct{ Producers []string }
	}
}

type findingJSON struct {
	Rule              string
	Fails             bool
	ID, Address, File *string
	TopicIDs          []string `json:"topic_ids"`
	AcceptBlocks      []string `json:"accept_blocks"`
}

func decode(t testing.TB, text string) (d document) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

func writeFile(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestReviewShowsWhoseTopicsLoseWhat(t *testing.T) {
	n := startNode(t)
	const token = "resource \"andyx_token\" \"it\" {\nscope_id = andyx_tenant.prod.id\nroles = [\"produce\"]\nvalid_for = \"9d\"\n}"
	platform := team(t, n, tenantHCL(hardTTL("90d"))+token)
	n.Fill("prod/billing/invoices/sent/mailer", "prod/billing/invoices/paid", "prod/billing/ledger/entries", "prod/orders/c/t")
	n.SetTTLs("prod/orders", acctest.TTLs{acctest.Hard: 30 * 1440})
	n.Check(n.SetConnected(sandbox.Producer, "prod/billing/invoices/sent/mailer", true))
	plan, _ := saveHarmfulPlan(platform.Configure(tenantHCL(hardTTL("7d")) + token))
	secret := "!" + strings.Trim(platform.State()["andyx_token.it"].Attribute("secret"), `"`)[:20]

	n.ResetRequests()
	printed(t, 2, "review "+plan, "Andy X: 1 danger blocks this change.\n3 topics are affected; 3 of them are not in this plan.", secret, "!\x1b",
		`prod/billing/invoices  2 topics  connected: 1 producer ("mailer")`, `own retention: "prod/orders" (hard 30d)`, `accept "retention-shortened" "prod/billing"`)
	for _, r := range n.Requests() {
		if r.Method != http.MethodGet || strings.Contains(r.Path, "/topics/") {
			t.Errorf("review sent %v", r)
		}
	}
	printed(t, 2, "review --format markdown "+plan, secret, "| `prod/billing/ledger` | 1 | hard 90d, from `prod` | **hard 7d, from `prod`** | none |")
	d := decode(t, printed(t, 2, "review "+plan+" --format json", secret, `"hard_ttl_minutes": 10080`, `"tenant_active": true`, `"mailer"`))
	if f := d.Findings[0]; len(d.Findings) != 1 || !f.Fails || *f.Address != "andyx_tenant.prod" || *f.File != plan || len(f.TopicIDs) != 3 || len(d.Topics) != 4 || d.Topics[0].Address != nil {
		t.Errorf("got %+v", d)
	}

	printed(t, 0, "review --fail-on none "+plan, "nothing blocks this change", "1 danger does not fail")
	printed(t, 2, "review --offline "+plan, "offline", "retention-shortened", "may hold topics", "!for 0 topics")
	t.Setenv("ANDYX_POLICY_FILE", writeFile(t, "accept \"retention-shortened\" \"prod/billing\" {\nttl = \"7d\"\nreason = \"Archived.\"\n}"))
	printed(t, 0, "review "+plan, "Accepted:", "Archived.")
	partly := "--policy " + writeFile(t, `accept "retention-shortened" "prod/billing/ledger" { ttl = "7d" }`) + " " + plan
	printed(t, 2, "review "+partly, "1 topic (accepted)", "!2 topics (accepted)", "only 1 of the affected topics")
	printed(t, 2, "review --format markdown "+partly, "| `prod/billing/ledger` (accepted) | 1 |", "| `prod/billing/invoices` | 2 |")
	printed(t, 2, "review --format json "+partly, `ledger\": 1 topic (accepted)`, "!2 topics (accepted)")
	printed(t, 1, "review --fail-on danger,tpoics-opened "+plan, `did you mean "topics-opened"`)
	printed(t, 1, "review "+plan+" "+plan, "given twice")
	printed(t, 0, "review "+plan+" "+filepath.Dir(plan)+"/./plan.json", "!declared-twice")
	printed(t, 1, "review --header s3cret "+plan, "in quotes", "!s3cret")
	for _, route := range []string{"/ledger/topics$", "/clusters$"} {
		n.Inject(sandbox.Fault{Path: route, Status: 502})
		printed(t, 1, "review "+plan, "502")
		n.ClearFaults()
	}
	n.Inject(sandbox.Fault{Path: "/activities/", Status: 502})
	printed(t, 2, "review "+partly, "Note: ", "502", "!mailer")
}

func TestDestroyingATopicFailsOnANodeThatDeletes(t *testing.T) {
	n := startNodeLike(t, sandbox.Documented)
	n.Fill("prod/p/c")
	cli := team(t, n, "resource \"andyx_topic\" \"it\" {\ncomponent_id = \"prod/p/c\"\nname = \"t\"\n}")
	plan, _ := savePlan(cli, "-destroy")
	printed(t, 2, "review "+plan, "1 danger blocks", "deleted permanently", "Its messages are lost")
}

func TestReviewSeesWhatTerraformHidesFromAProvider(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("9d")))
	plan, _ := savePlan(cli, "-replace=andyx_tenant.prod")
	printed(t, 0, "review "+plan, "will be reused", "!create_before_destroy")
	cli.Run("taint", "andyx_tenant.prod").OK()
	plan, _ = savePlan(cli.Configure(tenantHCL("retention = { soft_ttl = \"1d\", hard_tll = \"9d\" }\nlifecycle { create_before_destroy = true }")))
	printed(t, 2, "review "+plan, "2 errors block", `unknown key "hard_tll"`, "cannot be created before it is destroyed", "!accept ")
}

func TestMarkdownKeepsNamesAsTextAndFitsAComment(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(""))
	const hostile = "a|b `c` <img src=x> @all [d](e) \\| **f** \x1b[2J"
	n.Fill("prod/p/" + hostile + "/t")
	plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(hardTTL("7d"))))
	var page strings.Builder
	n.Check(goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).
		Convert([]byte(printed(t, 2, "review --format markdown "+plan, "!\x1b")), &page))
	outsideCode := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), "")
	if strings.Count(page.String(), "<td") != 8 || strings.Contains(outsideCode, "img") || strings.Contains(outsideCode, "@all") {
		t.Errorf("a name became markup:\n%s", &page)
	}
	printed(t, 2, "review "+plan, "!\x1b", `\x1b[2J`)

	for i := range 400 {
		n.Fill(fmt.Sprintf("prod/p/%s%d/t", strings.Repeat("x", 100), i))
	}
	plan, _ = saveHarmfulPlan(cli.Configure(tenantHCL(hardTTL("7d")), "resource \"andyx_product\" \"new\" {\ncount = 300\ntenant_id = \"prod\"\nname = \""+strings.Repeat("é", 60)+"${count.index}\"\n}"))
	text := printed(t, 2, "review --format markdown "+plan, "Left out: ", "more components", "more lines", `accept "retention-shortened" "prod/p"`)
	if len(text) >= 60000 || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
		t.Errorf("the Markdown has %d bytes, or an open fold", len(text))
	}
}

// anyConfig draws the levels and one topic, each of which may name its parent by a literal id.
func anyConfig(t *rapid.T, tenant string, literalIDs bool) string {
	config, parent, id := "", "", tenant
	for _, kind := range []string{"tenant", "product", "component", "topic"} {
		name, arguments := tenant, ""
		if parent != "" {
			name, arguments = "a", fmt.Sprintf("%s_id = andyx_%[1]s.it.id\n", parent)
			if literalIDs && rapid.Bool().Draw(t, "literal") {
				arguments = fmt.Sprintf("%s_id = %q\n", parent, id)
			}
			id += "/a"
		}
		if kind != "topic" {
			arguments += fmt.Sprintf("authorization_enabled = %t\n%s", rapid.Bool().Draw(t, "authorization"),
				rapid.SampledFrom([]string{"", hardTTL("1d"), hardTTL("9d"), `retention = { soft_ttl = "5d" }`}).Draw(t, "retention"))
		} else if literalIDs {
			name = rapid.SampledFrom([]string{"a", "A", "é"}).Draw(t, "name")
		}
		config, parent = config+fmt.Sprintf("resource \"andyx_%s\" \"it\" {\nname = %q\n%s\n}\n", kind, name, arguments), kind
	}
	return config
}

func TestReviewFindsWhateverTheProviderFindsInARealPlan(t *testing.T) {
	n, round, found := startNode(t), 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		round++
		tb, tenant := acctest.InProperty(t, rt), fmt.Sprint("t", round)
		cli := team(tb, n, anyConfig(rt, tenant, false))
		file, plan := saveHarmfulPlan(cli.Configure(anyConfig(rt, tenant, true)))
		reviewed := decode(tb, printed(tb, 0, "review --format json --fail-on none "+file)).Findings
		for _, warning := range plan.Warnings {
			rule := warning.Summary[strings.LastIndex(warning.Summary, "[")+1 : len(warning.Summary)-1]
			found++
			if !slices.ContainsFunc(reviewed, func(f findingJSON) bool { return f.Rule == rule && *f.Address == warning.Address }) {
				rt.Fatalf("review misses %s", warning)
			}
		}
	})
	if found == 0 {
		t.Error("the provider found nothing to compare")
	}
}

func TestReviewDoesNotTakeAFailedListForAnEmptyOne(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("90d")))
	n.Fill("prod/p/c/t")
	plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(hardTTL("7d"))))
	printed(t, 2, "review "+plan, "retention-shortened")
	for _, list := range []string{"/products$", "/components$", "/topics$"} {
		n.Inject(sandbox.Fault{Path: list, Status: http.StatusNotFound, Body: `"Not Found"`})
		printed(t, 1, "review "+plan, "404")
		n.ClearFaults()

		n.Inject(sandbox.Fault{Path: list, Status: http.StatusNotFound, Body: `"Not Found"`, Times: 1})
		if status, stdout, _ := run(t.Context(), "review "+plan); status != 1 && !strings.Contains(stdout, "retention-shortened") {
			t.Errorf("one 404 on %s hid the loss, with status %d:\n%s", list, status, stdout)
		}
		n.ClearFaults()
	}
}

func TestReviewDoesNotTakeADamagedLevelForAnOpenOne(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL("authorization_enabled = true"))
	n.Fill("prod/p/c/t")
	plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL("authorization_enabled = false")))
	printed(t, 2, "review "+plan, "topics-opened")
	for _, level := range []string{"prod", "prod/p", "prod/p/c"} {
		n.Inject(sandbox.Fault{Path: "/" + path.Base(level) + "/settings$", Status: http.StatusNoContent})
		printed(t, 1, "review "+plan, strconv.Quote(level), "damaged")
		n.ClearFaults()
	}
}

func TestAnUnknownArgumentOfASubscriptionIsNoMismatch(t *testing.T) {
	n := startNode(t)
	n.Fill("prod/p/c/t")
	cli := acctest.NewCLI(t, n)
	for position, fragment := range map[string]string{"terraform_data.later.output": "!client-mismatch", "null": "client-mismatch"} {
		plan, _ := savePlan(cli.Configure(`resource "terraform_data" "later" { input = "latest" }
		resource "andyx_subscription" "it" {
			topic_id         = "prod/p/c/t"
			name             = "new"
			type             = "shared"
			initial_position = ` + position + `
		}`))
		printed(t, 0, "review --fail-on none "+plan, fragment)
	}
}
