package cli_test

import (
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

func ordersState(g *golden) {
	g.write("state.json", rawState(resource("product", "prod/orders", hard("30d"), auth(true)), resource("component", "prod/orders/cart"), resource("topic", "prod/orders/cart/updated")))
	g.save("policy.hcl", `accept "undeclared" "prod" {}`+"\n")
}

const since = "drift --policy policy.hcl --scope prod/orders state.json --since last.json"

func TestAJobPagesOnceForEachDrift(t *testing.T) {
	g := newGolden(t)
	ordersState(g)
	job := func(status int, fragments ...string) {
		t.Helper()
		g.save("last.json", g.run(status, since+" --format json", fragments...))
	}
	setTTL := func(days int64) { g.node.SetTTLs("prod/orders", acctest.TTLs{acctest.Hard: days * day}) }

	setTTL(7)
	job(2, "does not exist", `!"new": false`)
	for range 3 {
		job(0, `"rule": "retention-shortened"`, `!"new": true`)
	}
	g.run(0, since, `Andy X: no new drift in "prod/orders".`, "still open", "!Danger")
	g.run(0, since+" --verbose", "Known danger")
	setTTL(9)
	job(0)
	setTTL(8)
	g.run(2, since, "drift found, with 1 danger")
	job(2)
	job(0)
	g.node.Fill("prod/orders/cart/further")
	job(2)
	job(0)

	setTTL(30)
	g.run(0, since, "Resolved since the earlier result:", "deleted sooner")
	g.run(0, strings.Replace(since, "prod/orders", "prod/billing --scope prod/orders/cart", 1)+" --fail-on none", "!Resolved")
	job(0, `"resolved": [ {`)
	job(0, `"resolved": []`)
	setTTL(8)
	job(2)
}

func TestAnUndeclaredComponentIsNewAgainWhenItsAuthorizationComesOn(t *testing.T) {
	g := newGolden(t)
	ordersState(g)
	g.save("policy.hcl", "")
	g.node.Fill("prod/orders/further/topic")
	g.save("last.json", g.run(2, since+" --format json"))
	g.run(0, since)
	g.authorize("prod/orders/further", true)
	g.run(2, since, `No state holds component "prod/orders/further"`)
}

func TestAFindingWhoseBlockHasExpiredIsNew(t *testing.T) {
	g := newGolden(t)
	ordersState(g)
	for _, c := range []struct {
		expires string
		status  int
	}{{"2099-01-01", 0}, {"2001-01-01", 2}, {"2001-01-01", 0}} {
		g.save("policy.hcl", "accept \"undeclared\" \"prod\" {\nreason = \"why\"\nexpires = \""+c.expires+"\"\n}")
		g.save("last.json", g.run(c.status, since+" --format json"))
	}
	g.run(0, since, "You can delete 1 accept block", "expired after 2001-01-01")
}

func TestSinceRefusesAFileThatIsNotThisNodesDrift(t *testing.T) {
	g := newGolden(t)
	ordersState(g)
	g.write("plan.json", plan(true))
	good := g.run(0, since+" --format json")
	for _, c := range [][2]string{
		{strings.ReplaceAll(good, g.node.Fingerprint(), "0123456789ab"), "one file for each node"},
		{g.run(0, "review --format json plan.json"), "result of review"},
		{g.run(0, "report --format json"), "result of report"},
		{good[:len(good)/2], "damaged"},
		{good + good, "damaged"},
		{"", "is empty"},
		{"{}", "not a result of drift"},
	} {
		g.save("last.json", c[0])
		g.run(1, since, c[1], "last.json")
	}
}
