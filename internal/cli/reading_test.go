package cli_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

const owners = `
owner "prod" { name = "@example/platform" }
owner "prod/billing" {
  name        = "@example/billing"
  accept_file = "billing.hcl"
}
`

// harmful shortens the tenant's TTL, makes one product inherit it, and destroys another.
func harmful(g *golden) {
	g.write("plan.json", plan(true,
		edit(resource("tenant", "prod", hard("90d")), hard("7d")),
		edit(resource("product", "prod/orders", hard("30d"), auth(true)), object{"retention": nil}),
		destroy(resource("product", "prod/search", auth(true))), destroy(resource("component", "prod/search/index")), destroy(resource("topic", "prod/search/index/documents")),
	))
}

func TestEachHarmIsOneEntryWhoseBlocksPassOnceTheyHaveAReason(t *testing.T) {
	g := newGolden(t)
	harmful(g)
	g.write("state.json", rawState(resource("tenant", "prod", hard("200d")), resource("product", "prod/billing"), resource("product", "prod/lost"), resource("component", "prod/lost/c")))
	for command, fragments := range map[string][]string{
		"review --fail-on warning plan.json": {"1 danger and 1 warning block", "with 1 component, 1 topic in it", "andyx_tenant.prod, andyx_product.orders", `"prod/search": with 1 component`},
		"drift state.json":                   {`These settings of tenant "prod" differ`, `is missing, with 1 component in it`, `Undeclared in tenant "prod": 2 products`, "!Warning: Tenant"},
	} {
		command += " --policy policy.hcl"
		for reason, status := range map[string]int{"": 1, "Agreed.": 0} {
			g.save("policy.hcl", owners)
			g.save("billing.hcl", "")
			g.run(2, command, append(fragments, "owner: @example/billing", `following to "billing.hcl"`)...)
			g.paste(g.run(2, command+" --verbose"), reason)
			if g.run(status, command); status == 0 {
				g.run(0, command, "Accepted:", `in "billing.hcl" line 2`, `Reason: "Agreed."`, "!Accepted danger", "!You can delete")
				g.run(0, command+" --verbose", "Accepted danger")
			}
		}
	}
	if text := g.run(2, "review --format json plan.json", `"owner": null`); strings.Count(text, `"rule": "destroyed"`) != 3 {
		t.Errorf("JSON does not keep every finding:\n%s", text)
	}
}

func TestOnlyTheHandleOfAnOwnerWhoIsAskedBecomesAMention(t *testing.T) {
	g := newGolden(t)
	harmful(g)
	codeSpans, mention := regexp.MustCompile("(?s)```.*?```|`` .*? ``|`[^`]*`"), regexp.MustCompile(`@[\w/]+|<img|\]\(`)
	for name, want := range map[string]string{
		"@example/billing": "@example/billing", "@a @b": "@a @b", "Billing": "", "@a <img src=x>": "", "`@all` [x](y)": "", "@a\n\n@all": "", `x" @all "`: "",
	} {
		g.save("policy.hcl", fmt.Sprintf(`owner "prod/billing" { name = %q }
			owner "prod/search" { name = "@example/search" }
			accept "retention-shortened" "prod/search" {
				ttl    = "7d"
				reason = "Ask @all."
			}`, name))
		text := g.run(2, "review --policy policy.hcl --format markdown plan.json")
		if got := strings.Join(mention.FindAllString(codeSpans.ReplaceAllString(text, ""), -1), " "); got != want {
			t.Errorf("the owner %q gives %q:\n%s", name, got, text)
		}
	}
	g.save("policy.hcl", owners)
	g.save("billing.hcl", "")
	for format, want := range map[string]string{"text": "owner @example/billing", "json": `"owner": "@example/billing"`, "csv": ",'@example/billing"} {
		g.run(0, "report prod/billing --policy policy.hcl --format "+format, want)
	}
}

func TestASensitiveDescriptionAppearsNowhere(t *testing.T) {
	g := newGolden(t)
	hidden := object{"before_sensitive": object{"description": true}, "after_sensitive": object{"description": true}}
	changed := edit(resource("topic", "prod/orders/cart/updated", object{"description": "hush-old"}), object{"description": "hush-new"})
	added := create(resource("topic", "prod/billing/invoices/paid", object{"description": "hush-added"}))
	changed.details, added.details = hidden, hidden
	g.write("plan.json", plan(true, changed, added, edit(resource("product", "prod/orders", hard("30d"), auth(true)), hard("60d"))))
	for _, format := range []string{"text", "markdown"} {
		g.run(2, "review plan.json --verbose --format "+format, "!hush", "description (sensitive)", "The apply will fail", "!nothing blocks")
	}
	g.run(2, "review plan.json --format json", "!hush", `"description": { "before": null, "after": null, "sensitive": true }`,
		`"action": "change", "kind": "product", "id": "prod/orders", "address": "andyx_product.orders", "file": "plan.json"`, `"retention.hard_ttl": { "before": "30d", "after": "60d" }`)
}

func TestALargeResultFitsTwoScreensAndStartsWithTheVerdict(t *testing.T) {
	g := newGolden(t)
	fits := func(status int, command, verdict string, fragments ...string) {
		t.Helper()
		for _, format := range []string{"text", "markdown"} {
			text := g.run(status, command+" --format "+format, fragments...)
			if strings.Count(text, "\n") > 100 || !strings.HasPrefix(strings.TrimPrefix(text, "**"), "Andy X: "+verdict) {
				t.Errorf("%s prints %d lines:\n%s", command, strings.Count(text, "\n"), text)
			}
		}
	}
	g.write("one.json", plan(true, create(resource("topic", "prod/orders/cart/new"))))
	fits(0, "review one.json", "nothing blocks", "hard 30d, from", "needs a token of")

	components := []string{"prod/orders/cart", "prod/billing/invoices", "prod/search/index"}
	declared := []instance{resource("tenant", "prod", hard("90d"))}
	for team, component := range components {
		var changes []change
		for i := team; i < 200; i += len(components) {
			changes = append(changes, create(resource("topic", fmt.Sprintf("%s/t%d", component, i))))
		}
		g.write(fmt.Sprint(team, ".json"), plan(true, changes...))
		declared = append(declared, resource("component", component))
	}
	fits(0, "review 0.json 1.json 2.json", "nothing blocks", "67 topics in", "66 topics in")

	for i := range 500 {
		g.node.Fill(fmt.Sprintf("%s/t%d", components[i%len(components)], i))
	}
	g.node.SetTTLs("prod/orders", acctest.TTLs{})
	g.write("state.json", rawState(declared...))
	g.save("policy.hcl", "")
	fits(2, "drift --policy policy.hcl state.json", "drift found")
	g.paste(g.run(2, "drift --policy policy.hcl --verbose state.json"), "Agreed.")
	fits(0, "drift --policy policy.hcl state.json", "no finding fails")
}

func TestMarkdownLeavesOutTheEntriesThatDoNotFitAComment(t *testing.T) {
	g := newGolden(t)
	ordersState(g)
	for range 100 {
		g.token("prod/orders", farAway)
	}
	text := g.run(2, "drift --format markdown --quick --scope prod/orders state.json", "100 dangers", "Left out, to fit a comment")
	if len(text) >= 60000 || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
		t.Errorf("the Markdown has %d bytes, or an open fold", len(text))
	}
}
