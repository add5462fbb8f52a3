package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/sandbox"
)

const (
	invoices = "prod/billing/invoices"
	paid     = invoices + "/paid"
)

// subscribe adds subscriptions to the topic paid.
func (g *golden) subscribe(names ...string) {
	for _, name := range names {
		g.node.Check(g.node.Connect(sandbox.Subscription, paid, name))
	}
}

// tokenFor issues a token of invoices with which a client consumes, and returns the resource that holds it.
func (g *golden) tokenFor(client string) instance {
	key := g.node.IssueToken(invoices, fmt.Sprintf(`{"expireDate":"2099-01-01T00:00:00Z","roles":["Consume"],"issuedFor":%q}`, client))
	token := newToken(client)
	token.values = merged(token.values, object{"id": invoices + "/" + key, "key": key, "secret": "never-printed", "expires_at": "2099-01-01T00:00:00Z"})
	return token
}

func newToken(client string) instance {
	return instance{"token", client, object{"scope_id": invoices, "roles": []string{"consume"}, "valid_for": "90d", "issued_for": client}}
}

type clientJSON struct {
	ID, Owner     string
	MissingTokens []string `json:"missing_tokens"`
}

// cutOff lists the clients that lack a token in the findings or topics of a command's JSON, each with its owner.
func (g *golden) cutOff(status int, command string) (clients []string) {
	g.t.Helper()
	var d struct {
		Findings, Topics []struct{ Clients []clientJSON }
	}
	g.node.Check(json.Unmarshal([]byte(g.run(status, command+" --format json")), &d))
	holders := d.Findings
	if strings.HasPrefix(command, "report") {
		holders = d.Topics
	}
	for _, holder := range holders {
		for _, c := range holder.Clients {
			if len(c.MissingTokens) > 0 {
				clients = append(clients, strings.TrimSpace(c.ID+" "+c.Owner))
			}
		}
	}
	return clients
}

func (g *golden) wantCutOff(status int, command string, want ...string) {
	g.t.Helper()
	if got := g.cutOff(status, command); !slices.Equal(got, want) {
		g.t.Errorf("%s names the clients %q, want %q", command, got, want)
	}
}

func TestALockOutNamesTheClientThatHasNoToken(t *testing.T) {
	g := newGolden(t)
	g.subscribe("alice", "bob")
	g.tokenFor("alice")
	g.save("policy.hcl", fmt.Sprintf(`owner "%s/bob" { name = "@example/shipping" }`, paid))
	g.write("plan.json", plan(true, edit(resource("component", invoices), auth(true))))
	g.run(2, "review --policy policy.hcl plan.json", "clients-locked-out", "bob", "@example/shipping")
	g.wantCutOff(2, "review --policy policy.hcl plan.json", paid+"/bob @example/shipping")
	g.wantCutOff(0, "report "+invoices)
	g.authorize(invoices, true)
	g.wantCutOff(0, "report "+invoices, paid+"/bob")
}

func TestARevocationNamesItsClientWhateverBecomesOfTheLevel(t *testing.T) {
	g := newGolden(t)
	g.subscribe("alice", "bob")
	g.authorize(invoices, true)
	g.tokenFor("alice")
	token, level := g.tokenFor("bob"), resource("component", invoices, auth(true))
	for name, c := range map[string]change{
		"unchanged": edit(level), "removed": destroy(level), "renamed": replace(level, "bills"), "opened": edit(level, auth(false)),
	} {
		g.write(name+".json", plan(true, c, destroy(token)))
		g.run(2, "review "+name+".json", "token-revoked")
		g.wantCutOff(2, "review "+name+".json", paid+"/bob")
	}
}

func TestATokenOfALevelWithoutTopicsIsRevokedWithNoFinding(t *testing.T) {
	g := newGolden(t)
	g.node.Fill("prod/empty")
	g.authorize("prod/empty", true)
	g.write("plan.json", plan(true, destroy(g.token("prod/empty", farAway))))
	g.run(0, "review plan.json", "no findings")
}

func TestANewClientThatCannotConnectGetsAWarning(t *testing.T) {
	g := newGolden(t)
	g.authorize(invoices, true)
	g.tokenFor("alice")
	bob := create(resource("subscription", paid+"/bob"))
	g.write("alone.json", plan(true, bob))
	g.run(0, "review alone.json", "no-token", "bob", "consume")
	g.write("with-token.json", plan(true, bob, create(newToken("bob"))))
	g.run(0, "review with-token.json", "!no-token")
}

func TestGivingAccessNeedsTheOwnersWordAndGivingItUpOnlyTheHolders(t *testing.T) {
	g := newGolden(t)
	g.authorize(invoices, true)
	g.save("policy.hcl", owners)
	g.save("billing.hcl", "")
	const review = "review --policy policy.hcl plan.json"
	access := func(client string, more ...change) {
		g.write("plan.json", plan(true, append(more, create(newToken(client)), create(resource("subscription", paid+"/"+client)))...))
	}
	access("shipping", edit(resource("component", invoices, auth(true))), edit(resource("topic", paid)))
	g.run(0, review, "!access-granted")

	access("shipping")
	asked := g.run(2, review, "access-granted", "@example/billing", `following to "billing.hcl"`, `issued_for = "shipping"`)
	g.paste(strings.ReplaceAll(asked, "billing.hcl", "policy.hcl"), "Agreed.")
	g.run(2, review, "access-granted")
	g.paste(asked, "Agreed.")
	g.run(0, review)
	g.write("plan.json", plan(true, create(newToken("stranger"))))
	g.run(2, review, "access-granted")

	held := g.tokenFor("shipping")
	g.write("plan.json", plan(true, destroy(held)))
	g.save("policy.hcl", owners+fmt.Sprintf(`accept "token-revoked" %q {}`, invoices))
	g.run(2, review, "token-revoked")
	g.save("policy.hcl", owners+fmt.Sprintf(`accept "token-revoked" %q {}`, held.values["id"]))
	g.run(0, review)
}

func TestASubscriptionsOwnerIsToldOfALossAndHasNoVeto(t *testing.T) {
	g := newGolden(t)
	g.subscribe("shipping")
	g.save("policy.hcl", owners+fmt.Sprintf("owner \"%s/shipping\" {\nname = \"@example/shipping\"\naccept_file = \"shipping.hcl\"\n}", paid))
	g.save("billing.hcl", "")
	g.save("shipping.hcl", "")
	g.write("plan.json", plan(true, edit(resource("component", invoices), hard("1d"))))
	g.paste(g.run(2, "review --policy policy.hcl plan.json", "@example/shipping", "!shipping.hcl"), "Agreed.")
	g.run(0, "review --policy policy.hcl plan.json")
}

func TestAComponentsTokenWithoutIssuedForOpensNothingInAnyCommand(t *testing.T) {
	g := agreeing(t)
	g.node.Fill(paid + "/web")
	g.authorize(invoices, true)
	g.token(invoices, farAway)
	g.run(2, wholeDrift, "undeclared-token", "never works", "!Anyone who has its secret can connect")
	g.run(0, "report "+invoices, "never works")
	g.run(0, "report --format csv --table tokens "+invoices, ",works", ",false")
	g.wantCutOff(0, "report "+invoices, paid+"/web")
}
