package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/sandbox"
)

func shortening(g *golden) {
	g.write("plan.json", plan(true, edit(resource("tenant", "prod", hard("90d")), hard("1h"))))
}

func TestARulesNameInFailOnAddsToTheDangers(t *testing.T) {
	g := newGolden(t)
	shortening(g)
	g.save("policy.hcl", `fail_on = ["unknown-policy-id"]`)
	g.run(2, "review --policy policy.hcl plan.json", "retention-shortened")
	g.run(2, "review --fail-on renamed plan.json", "retention-shortened")
	g.run(0, "review --fail-on renamed,error plan.json")
}

func TestAMisspeltOwnerFailsAReviewThatItWouldHaveVetoed(t *testing.T) {
	g := newGolden(t)
	shortening(g)
	g.save("policy.hcl", strings.Replace(owners, "prod/billing", "prod/Billing", 1)+`accept "retention-shortened" "prod" { ttl = "1h" }`)
	g.save("billing.hcl", "")
	g.run(2, "review --policy policy.hcl plan.json", "1 danger blocks", `The policy names "prod/Billing"`)
}

func TestAPrintedBlockAcceptsNothingWorse(t *testing.T) {
	g := newGolden(t)
	token := func(life string) change {
		return create(instance{"token", "new", object{"scope_id": "prod/search", "roles": []string{"produce"}, "valid_for": life}})
	}
	tenant := resource("tenant", "prod", hard("90d"))
	for rule, c := range map[string]struct{ accepted, worse change }{
		"max-token-life":     {token("31d"), token("3650d")},
		"clients-locked-out": {edit(tenant, object{"active": false}), edit(tenant, auth(true))},
	} {
		g.save("policy.hcl", `require "prod" { max_token_life = "30d" }`)
		g.write("accepted.json", plan(true, c.accepted))
		g.write("worse.json", plan(true, c.worse))
		g.paste(g.run(2, "review --policy policy.hcl accepted.json", rule), "Agreed.")
		g.run(0, "review --policy policy.hcl accepted.json")
		g.run(2, "review --policy policy.hcl worse.json", rule)
	}
}

func TestReviewRefusesAListThatLacksATopicOfThePlan(t *testing.T) {
	g := newGolden(t)
	g.write("plan.json", plan(true, edit(resource("tenant", "prod", hard("90d")), hard("1h")), edit(resource("topic", "prod/billing/invoices/paid"))))
	g.node.Inject(sandbox.Fault{Path: "/topics$", Status: http.StatusOK, Body: "[]"})
	g.run(1, "review plan.json", "prod/billing/invoices/paid")
}

func TestAMisspeltParentIsAnErrorWithTheNearestName(t *testing.T) {
	g := newGolden(t)
	g.write("plan.json", plan(true, create(resource("subscription", "prod/orders/checkout/plaecd/mail"))))
	g.run(2, "review plan.json", "1 error blocks", "missing-parent", `the nearest name is "prod/orders/checkout/placed"`)
}

func TestMarkdownKeepsWhatBlocksAmongHundredsOfAcceptedFindings(t *testing.T) {
	g := newGolden(t)
	var changes []change
	var policy strings.Builder
	for i := range 701 {
		id := fmt.Sprintf("prod/billing/c%03d", i)
		g.node.Fill(id + "/t")
		changes = append(changes, edit(resource("component", id), hard("1h")))
		if i < 700 {
			fmt.Fprintf(&policy, "accept \"retention-shortened\" %q {\nttl = \"1h\"\nreason = \"Archive %d has these messages.\"\n}\n", id, i)
		}
	}
	g.write("plan.json", plan(true, changes...))
	g.save("policy.hcl", policy.String())
	text := g.run(2, "review --policy policy.hcl --format markdown plan.json", "1 danger blocks", `accept "retention-shortened" "prod/billing/c700"`)
	if len(text) >= 60000 {
		t.Errorf("the Markdown has %d bytes", len(text))
	}
}

func TestAPolicyThatIsNotFoundNamesTheDirectoryThatWasSearched(t *testing.T) {
	g := newGolden(t)
	shortening(g)
	dir, err := os.Getwd()
	g.node.Check(err)
	g.run(1, "review --policy absent.hcl plan.json", "absent.hcl", dir)
}
