package cli

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func reportedNode(t *testing.T) (n *acctest.Node, policyFlag string) {
	n = startNode(t)
	n.Fill("prod/billing/invoices/sent/mailer", "prod/billing/invoices/paid", "prod/orders/c/t")
	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 90 * 1440})
	n.SetTTLs("prod/orders", acctest.TTLs{acctest.Hard: 30 * 1440})
	n.Check(n.SetConnected(sandbox.Producer, "prod/billing/invoices/sent/mailer", true))
	return n, " --policy " + writeFile(t, `require "prod" { max_hard_ttl = "30d" }`)
}

func TestReportSetsInheritedValuesApartAndMarksThePolicy(t *testing.T) {
	n, policy := reportedNode(t)
	tree := printed(t, 0, "report prod"+policy, "3 topics in 2 components", "1 component breaks the policy.")
	const want = `
prod  hard 90d  recorded at TIME  (no token needed)
├─ billing  (hard 90d, from "prod")  (no token needed)
│  └─ invoices  (hard 90d, from "prod")  (no token needed)  ! breaks max-hard-ttl
│     ├─ paid
│     └─ sent  producer: mailer [connected]
└─ orders  hard 30d  recorded at TIME  (no token needed)
   └─ c  (hard 30d, from "prod/orders")  (no token needed)
      └─ t
`
	if !strings.Contains(regexp.MustCompile(`20[\d-]+T[\d:]+Z`).ReplaceAllString(tree, "TIME"), want) {
		t.Errorf("got:\n%s\nwant:%s", tree, want)
	}
	printed(t, 0, "report prod/orders/c/t", "prod  hard 90d", "1 topic in", "!billing", "!breaks")
	for i := range 30 {
		n.Fill(fmt.Sprintf("prod/orders/c/t/writer-%d", i))
	}
	n.Fill("prod/orders/c/\x1b[2J")
	for line := range strings.SplitSeq(printed(t, 0, "report", "writer-29", "!\x1b"), "\n") {
		if utf8.RuneCountInString(line) > 100 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestReportJSONReadsOnlyTheClientsOfATopic(t *testing.T) {
	n, policy := reportedNode(t)
	n.ResetRequests()
	d := decode(t, printed(t, 0, "report prod --format json"+policy, `"hard_ttl_minutes": 43200`))
	if len(d.Findings) != 1 || d.Findings[0].Fails || len(d.Findings[0].TopicIDs) != 2 || len(d.Topics) != 3 ||
		!slices.Equal(d.Topics[1].Connected.Producers, []string{"mailer"}) || d.Topics[1].Subscriptions == nil {
		t.Errorf("got %+v", d)
	}
	seen, list := map[string]bool{}, regexp.MustCompile(`/(producers|subscriptions|producers/mailer)$`)
	for _, r := range n.Requests() {
		if r.Method != http.MethodGet || seen[r.Path] || strings.Contains(r.Path, "/topics/") && !list.MatchString(r.Path) {
			t.Errorf("report sent %v", r)
		}
		seen[r.Path] = true
	}
}

func TestReportAndExportMarkWhatWasDeleted(t *testing.T) {
	n, _ := reportedNode(t)
	const topic = "prod/orders/c/t"
	n.Fill(topic+"/gone", topic+"/kept")
	n.Check(n.Connect(sandbox.Subscription, topic, "idle"))
	n.OutOfBand(http.MethodDelete, harness.Route(topic)+"/producers/gone", "")
	n.OutOfBand(http.MethodDelete, harness.Route(topic)+"/subscriptions/idle", "")
	printed(t, 0, "report "+topic, "gone [marked as deleted], kept", "idle [marked as deleted]", "!kept [marked as deleted]", "!soft TTL")
	printed(t, 0, "export "+topic, `"prod/orders/c/t/gone" is commented out`, `# resource "andyx_subscription"`, "\n  name        = \"kept\"", "!\n  name        = \"gone\"", "!\nresource \"andyx_subscription")
	n.SetTTLs("prod/orders", acctest.TTLs{acctest.Soft: 60})
	printed(t, 0, "report "+topic, "the soft TTL waits for a subscription")
	printed(t, 0, "report --format csv "+topic, ",gone,idle,true,")
	printed(t, 0, "report --format json "+topic, `"soft_ttl_blocked": true`)
}

func TestReportCSVKeepsNamesAsText(t *testing.T) {
	n, policy := reportedNode(t)
	cells := map[string]string{"=1+1": "'=1+1", "+a": "'+a", "-a": "'-a", "@a": "'@a", "a;=1": "a;'=1", `zürich,"東京"`: `zürich,"東京"`}
	for name := range cells {
		n.Fill("prod/orders/c/" + name)
	}
	text, hasBOM := strings.CutPrefix(printed(t, 0, "report prod --format csv"+policy,
		"\r\nprod/billing/invoices/sent,prod,billing,invoices,sent,,,90d,129600,prod,,true,mailer,,mailer,,max-hard-ttl,,,false,,20"), "\uFEFF")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !hasBOM || len(rows) != 4+len(cells) {
		t.Fatalf("got %v, BOM %t and %q", err, hasBOM, rows)
	}
	for name, want := range cells {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[4] == want }) {
			t.Errorf("no row has %q as %q", name, want)
		}
	}
}

func TestReportShowsDamageAndIsNeverPartial(t *testing.T) {
	n, policy := reportedNode(t)
	printed(t, 1, "report prod/none", "does not exist")
	printed(t, 1, "report a b", "takes one id")
	printed(t, 1, "report --format markdown", "text, csv, json")
	printed(t, 1, "report --header s3cret", "no colon", "!s3cret")
	for _, route := range []string{"/paid/subscriptions$", "/retentions$", "/clusters$", "/activities/"} {
		n.Inject(sandbox.Fault{Path: route, Status: 502})
		printed(t, 1, "report", "502")
		n.ClearFaults()
	}
	n.Check(n.Damage(sandbox.Product, "prod/billing"))
	printed(t, 0, "report prod"+policy, "unknown  ! damaged", "not checked for 1 component")
	printed(t, 0, "report prod/billing/invoices --format csv", "paid,unknown,", `"prod/billing" is damaged`)
	printed(t, 0, "report prod/billing --format json", `"effective": null`)
}

func TestRequireSeesAComponentsOwnSettings(t *testing.T) {
	n := startNode(t)
	state := stateOf(team(t, n, tenantHCL(hardTTL("90d"))))
	n.Fill("prod/p/closed/t", "prod/p/brief/t")
	n.OutOfBand(http.MethodPut, harness.Route("prod/p/closed")+"/settings", `{"isAuthorizationEnabled":true}`)
	n.SetTTLs("prod/p/brief", acctest.TTLs{acctest.Hard: 1})
	policy := writeFile(t, "require \"prod\" {\ntoken = true\nmin_ttl = \"1d\"\n}")
	for _, command := range []string{"report prod", "drift --fail-on none " + state, "drift --quick --fail-on none " + state} {
		var got []string
		for _, f := range decode(t, printed(t, 0, command+" --format json --policy "+policy)).Findings {
			if f.Rule != "undeclared" {
				got = append(got, f.Rule+" "+*f.ID)
			}
		}
		slices.Sort(got)
		if want := []string{"min-ttl prod/p/brief", "token-required prod/p/brief"}; !slices.Equal(got, want) {
			t.Errorf("%s found %q, want %q", command, got, want)
		}
	}
}
