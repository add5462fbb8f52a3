package cli_test

import (
	"fmt"
	"maps"
	"testing"
	"time"
)

func TestReportListsTheLiveTokensThatOpenItsTopics(t *testing.T) {
	g := newGolden(t)
	key := func(scope string, expiry time.Time) string { return fmt.Sprint(g.token(scope, expiry).values["key"]) }
	own, dead := key("prod/orders", farAway), key("prod/orders", time.Unix(1e9, 0).UTC())
	product, tenant, component := key("prod/search", farAway), key("public", farAway), key("prod/search/index", farAway)
	g.save("policy.hcl", `require "prod/orders" { max_token_life = "90d" }`)
	for format, apart := range map[string]string{"text": "Live tokens elsewhere", "json": `"tokens_elsewhere": [ {`, "csv --table tokens": ",true,"} {
		g.tokenReads()
		g.run(0, "report --policy policy.hcl prod/orders/cart --format "+format, own, product, apart, "max-token-life", "2099-01-01", "!"+dead, "!"+tenant, "!"+component)
		reads := g.tokenReads()
		for level, want := range map[string]int{"prod": 1, "prod/orders": 2, "prod/orders/cart": 1, "prod/search": 2, "prod/billing": 1, "public": 0, "prod/search/index": 0} {
			if reads[level] != want {
				t.Errorf("%d requests for the tokens of %s, want %d", reads[level], level, want)
			}
		}
	}
	g.run(0, "report prod/billing", "!token "+product, "!elsewhere")
	g.run(1, "report --table tokens", "only to CSV")
}

func TestReviewReadsOnlyTheTokensThatAFindingConcerns(t *testing.T) {
	g := newGolden(t)
	orders, billing := g.token("prod/orders", farAway), g.token("prod/billing", farAway)
	g.token("prod/orders", farAway)
	g.write("plan.json", plan(true, destroy(orders), destroy(billing), edit(g.token("prod/search", farAway)), edit(resource("component", "prod/billing/refunds"), auth(true))))
	g.tokenReads()
	g.run(2, "review plan.json", "2 dangers", "on 3 topics", `Connected now: 1 producer ("web")`, "!never-printed")
	if got, want := g.tokenReads(), (map[string]int{"prod/orders": 3, "prod/billing/refunds": 1}); !maps.Equal(got, want) {
		t.Errorf("read %v, want %v", got, want)
	}
}
