package cli_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// declared is all that newGolden puts on the node, apart from its two clients.
func declared() []instance {
	all := []instance{
		resource("tenant", "prod", hard("90d")), resource("product", "prod/billing"), resource("product", "prod/orders", hard("30d"), auth(true)),
		resource("product", "prod/search", auth(true)), resource("component", "prod/orders/checkout", auth(true)),
	}
	for _, id := range strings.Fields("billing/invoices billing/refunds orders/cart search/index") {
		all = append(all, resource("component", "prod/"+id))
	}
	for _, id := range strings.Fields("billing/invoices/issued billing/invoices/paid billing/refunds/requested orders/cart/updated " +
		"orders/checkout/placed orders/checkout/cancelled search/index/documents") {
		all = append(all, resource("topic", "prod/"+id))
	}
	return all
}

const wholeDrift = "drift --policy policy.hcl state.json"

// agreeing starts a node that agrees with state.json, which also holds these.
func agreeing(t *testing.T, more ...instance) *golden {
	g := newGolden(t)
	g.write("state.json", rawState(append(declared(), more...)...))
	g.save("policy.hcl", `accept "undeclared" "prod/orders/checkout" { kinds = ["producer", "subscription"] }`+"\n")
	return g
}

func TestDriftWithoutAScopeCoversTheWholeNode(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*golden)
		says   []string
	}{
		"a new tenant":      {func(g *golden) { g.node.Fill("stray") }, []string{"undeclared", `"stray"`}},
		"a token of public": {func(g *golden) { g.token("public", farAway) }, []string{"undeclared-token", `"public/`}},
		"a token of system": {func(g *golden) { g.token("system", farAway) }, []string{"undeclared-token", `"system/`}},
		"a TTL on default":  {func(g *golden) { g.node.SetTTLs("default", acctest.TTLs{acctest.Hard: 1}) }, []string{`"default"`, "1m"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := agreeing(t)
			g.run(0, wholeDrift)
			c.change(g)
			g.run(2, wholeDrift, c.says...)
			g.run(2, wholeDrift+" --quick", c.says...)
			verdict, _, _ := strings.Cut(g.run(0, wholeDrift+" --scope prod/billing"), "\n")
			if !strings.Contains(verdict, `"prod/billing"`) {
				t.Errorf("the verdict does not say what was compared: %s", verdict)
			}
		})
	}
}

func TestALevelThatNoStateHoldsIsComparedWithTheDefaults(t *testing.T) {
	g := agreeing(t, resource("product", "default/shop"))
	g.node.Fill("default/shop/c/t")
	g.save("policy.hcl", `accept "undeclared" "prod" {}`+"\n"+`accept "undeclared" "default/shop" {}`)
	g.run(0, wholeDrift)
	g.node.SetTTLs("default", acctest.TTLs{acctest.Hard: 60})
	g.paste(g.run(2, wholeDrift, "retention-shortened", `ttl = "1h"`), "Agreed.")
	g.run(0, wholeDrift+" --fail-on danger")
	g.node.SetTTLs("default", acctest.TTLs{acctest.Hard: 1})
	g.run(2, wholeDrift+" --fail-on danger", "retention-shortened")
}

func TestAnEmptyStateBesideAFullOneHidesNoTenant(t *testing.T) {
	g := agreeing(t)
	g.node.Fill("lost/p/c/t")
	g.write("empty.json", merged(rawState(), object{"lineage": "another", "resources": []object{}}))
	g.run(2, wholeDrift+" empty.json", "undeclared", `"lost"`)
}

func TestADeposedLevelIsCompared(t *testing.T) {
	g := agreeing(t)
	g.node.Fill("prod/billing/old/t")
	g.authorize("prod/billing/old", true)
	state := g.encode(rawState(append(declared(), resource("component", "prod/billing/old", auth(true)), resource("topic", "prod/billing/old/t"))...))
	component := regexp.MustCompile(`("schema_version":0)(\}\],"mode":"managed","name":"old")`)
	deposed := component.ReplaceAllString(string(state), `$1,"deposed":"00000001"$2`)
	if deposed == string(state) {
		t.Fatalf("the component is not in %s", state)
	}
	g.save("state.json", deposed)
	g.run(0, wholeDrift+" --fail-on danger")
	g.authorize("prod/billing/old", false)
	g.run(2, wholeDrift, "topics-opened", "prod/billing/old")
}

func TestATopicIsUndeclaredThoughAStateHoldsASubscriptionOnIt(t *testing.T) {
	const topic = "prod/billing/invoices/forgotten"
	g := agreeing(t, resource("subscription", topic+"/mail", object{"type": "unique", "initial_position": "earliest"}))
	g.node.Fill(topic)
	g.node.Check(g.node.Connect(sandbox.Subscription, topic, "mail"))
	g.run(2, wholeDrift, fmt.Sprintf(`accept "undeclared" %q`, topic), "!changed")
}

func TestWhatClientsMadeIsOneEntry(t *testing.T) {
	g := agreeing(t)
	for _, topic := range []string{"invoices/issued", "invoices/paid", "refunds/requested"} {
		g.node.Fill("prod/billing/"+topic+"/writer", "prod/billing/"+topic+"-new")
		g.node.Check(g.node.Connect(sandbox.Subscription, "prod/billing/"+topic, "reader"))
	}
	if text := g.run(2, wholeDrift); strings.Count(text, "Warning:") != 1 {
		t.Errorf("nine objects take more than one entry:\n%s", text)
	}
}

func TestADangerousChangeSaysWhenItWasMadeAndGetsNoLastingBlock(t *testing.T) {
	g := agreeing(t)
	g.node.SetTTLs("prod/orders", acctest.TTLs{acctest.Hard: 60})
	recorded := acctest.Read[[]struct{ CreatedDate string }](g.node, harness.Route("prod/orders")+"/retentions")[0].CreatedDate[:len("2006-01-02")]
	for _, block := range strings.Split(g.run(2, wholeDrift, "retention-shortened", recorded), `accept "`)[1:] {
		if block, _, _ = strings.Cut(block, "}"); !strings.Contains(block, "expires") {
			t.Errorf("this block lasts: %s", block)
		}
	}
	g.run(0, "report prod/orders", recorded)
}

func TestAClientThatIsMarkedAsDeletedCountsWhileItIsConnected(t *testing.T) {
	const topic = "prod/billing/invoices/paid"
	g := agreeing(t)
	g.node.Fill(topic + "/back")
	g.node.OutOfBand(http.MethodDelete, harness.Route(topic)+"/producers/back", "")
	g.run(0, wholeDrift, "marked as deleted", topic+"/back")
	g.run(0, "export "+topic, "marked as deleted", `# resource "andyx_producer"`)
	g.node.Check(g.node.SetConnected(sandbox.Producer, topic+"/back", true))
	g.run(2, wholeDrift, topic+"/back")
	g.run(0, "export "+topic, `= "back"`, "!#")
}
