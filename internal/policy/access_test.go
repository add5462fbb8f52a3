package policy_test

import (
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

var twoTeams = ownerHCL("t/p", "billing", "billing.hcl") + ownerHCL("t/q", "shipping", "shipping.hcl")

func mustLoad(t *testing.T, files map[string]string) *policy.Policy {
	t.Helper()
	loaded, err := policyFiles(t, files)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func reviewUnder(t *testing.T, files map[string]string, node *Node, tokens []*review.TokenChange, changes ...*review.Change) []policy.Verdict {
	t.Helper()
	plans := PlanOf(changes...)
	plans[0].Tokens = tokens
	result, err := review.Plans(t.Context(), node, review.Options{Policy: mustLoad(t, files), Now: Now}, plans)
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdicts
}

func issueFor(scope, client string) []*review.TokenChange {
	return []*review.TokenChange{With(Issue(scope, Day), func(c *review.TokenChange) { c.Planned.IssuedFor = client })}
}

func TestAccessNeedsTheOwnersWord(t *testing.T) {
	files := map[string]string{"policy.hcl": twoTeams, "billing.hcl": "", "shipping.hcl": ""}
	replace := func(edit func(*review.TokenChange)) []*review.TokenChange {
		return []*review.TokenChange{With(HeldChange(review.Replace), edit)}
	}
	holds := &review.Change{Kind: andyx.Product, From: At("t/p"), To: At("t/p")}
	const granted = "access-granted t/p"
	for name, c := range map[string]struct {
		held    andyx.Token
		tokens  []*review.TokenChange
		changes []*review.Change
		want    string
	}{
		"a token":                    {Held, issueFor("t/p", ""), nil, granted},
		"on its own level":           {Held, issueFor("t/p", ""), []*review.Change{holds}, ""},
		"another plan manages that":  {Held, issueFor("t/p", ""), InFile("billing", new(*holds)), granted},
		"a level with no owner":      {Held, issueFor("t", ""), nil, ""},
		"a subscription":             {Held, nil, []*review.Change{Create("t/p/c/x/s", "latest")}, "access-granted t/p/c/x/s"},
		"to its own new topic":       {Held, nil, []*review.Change{Create("t/p/c/y", ""), Create("t/p/c/y/s", "latest")}, ""},
		"a rotation":                 {Held, replace(func(*review.TokenChange) {}), nil, ""},
		"one role fewer":             {Held, []*review.TokenChange{HeldChange(review.Replace, "roles")}, nil, ""},
		"one role more":              {Held, replace(func(c *review.TokenChange) { c.Prior.Roles = andyx.Roles[:1] }), nil, granted},
		"for any client":             {Held, replace(func(c *review.TokenChange) { c.Prior.IssuedFor = "s" }), nil, granted},
		"roles that are not known":   {Held, replace(func(c *review.TokenChange) { c.Planned.Roles, c.Unknown = nil, []andyx.Setting{"roles"} }), nil, granted},
		"the owner has revoked it":   {Revoked(Held), replace(func(*review.TokenChange) {}), nil, granted},
		"it was imported":            {Held, replace(func(c *review.TokenChange) { c.Prior.Imported = true }), nil, granted},
		"it has only expired":        {Token("t/p", 1, -Day), replace(func(c *review.TokenChange) { c.Prior.ExpiresAt = Now }), nil, ""},
		"revoked, and then expired":  {Revoked(Token("t/p", 1, -Day)), replace(func(c *review.TokenChange) { c.Prior.ExpiresAt = Now }), nil, granted},
		"the plan imports the level": {Held, issueFor("t/p", ""), []*review.Change{With(new(*holds), func(c *review.Change) { c.Imports = true })}, granted},
		"a scope that is not known":  {Held, []*review.TokenChange{With(Issue("t", Day), func(c *review.TokenChange) { c.Planned.Scope = andyx.Path{} })}, nil, "access-granted "},
	} {
		t.Run(name, func(t *testing.T) {
			Expect(t, reviewUnder(t, files, Objects{"t/q": ""}.Node().Holding(c.held), c.tokens, c.changes...), c.want)
		})
	}
}

func TestOnlyTheTopicsOwnerLetsAClientIn(t *testing.T) {
	for file, accepted := range map[string]bool{"billing.hcl": true, "shipping.hcl": false, "policy.hcl": false} {
		files := map[string]string{"policy.hcl": twoTeams + ownerHCL("t/p/c/x/s", "shipping", "shipping.hcl"), "billing.hcl": "", "shipping.hcl": ""}
		check := func() policy.Verdict {
			return reviewUnder(t, files, Objects{"t/q": ""}.Node(), nil, Create("t/p/c/x/s", "latest"))[0]
		}
		v := check()
		if len(v.Proposals) != 1 || v.Proposals[0].File != "billing.hcl" || !slices.Equal(v.Asked, []string{"billing"}) {
			t.Fatalf("it asks %q with %+v, want billing", v.Asked, v.Proposals)
		}
		Holds(t, v.Proposals[0].String(), `"t/p/c/x/s"`, `["subscription"]`)
		if files[file] += WithReason(v.Proposals[0]); check().Accepted() != accepted {
			t.Errorf("in %s, want accepted to be %t", file, accepted)
		}
	}
}

func TestAPrintedBlockGrantsOnlyThatToken(t *testing.T) {
	node := Objects{"t/q": ""}.Node()
	for _, scope := range []string{"t/p", "t/p/c"} {
		client := map[string]string{"t/p/c": "s"}[scope]
		files := map[string]string{"policy.hcl": twoTeams, "billing.hcl": "", "shipping.hcl": ""}
		files["billing.hcl"] = WithReason(reviewUnder(t, files, node, issueFor(scope, client))[0].Proposals[0])
		if policy.AnyFails(reviewUnder(t, files, node, issueFor(scope, client))) {
			t.Errorf("this does not accept its own finding:\n%s", files["billing.hcl"])
		}
		for _, v := range reviewUnder(t, files, node, slices.Concat(issueFor("t/p/c", ""), issueFor("t/p/c", "other")), Create("t/p/c/x/s", "latest")) {
			if !v.Fails {
				t.Errorf("this accepts %q too:\n%s", v.Summary, files["billing.hcl"])
			}
		}
	}
}

func TestABlockForConsumingGrantsNoProducing(t *testing.T) {
	consume := issueFor("t/p", "")
	consume[0].Planned.Roles = []andyx.Role{andyx.Consume}
	node, files := Objects{"t/q": ""}.Node(), map[string]string{"policy.hcl": twoTeams, "billing.hcl": "", "shipping.hcl": ""}
	files["billing.hcl"] = WithReason(reviewUnder(t, files, node, consume)[0].Proposals[0])
	if policy.AnyFails(reviewUnder(t, files, node, consume)) || !policy.AnyFails(reviewUnder(t, files, node, issueFor("t/p", ""))) {
		t.Errorf("this does not accept exactly a token to consume:\n%s", files["billing.hcl"])
	}
}

func TestAClientsOwnerIsToldAndHasNoVeto(t *testing.T) {
	node := Objects{"t/p": "hard=30d", "t/p/c/x/s": "", "t/q": ""}
	for _, change := range []string{"hard=7d", "hard=30d auth"} {
		files := map[string]string{"policy.hcl": twoTeams + ownerHCL("t/p/c/x/s", "shipping", "shipping.hcl"), "billing.hcl": "", "shipping.hcl": ""}
		check := func() policy.Verdict {
			return reviewUnder(t, files, node.Node(), nil, node.Updates(Objects{"t/p": change})...)[0]
		}
		v := check()
		Holds(t, Explanation(v), `"shipping"`)
		if files["billing.hcl"] = WithReason(v.Proposals[0]); !slices.Equal(v.ClientOwners, []string{"shipping"}) || !check().Accepted() {
			t.Errorf("%s tells %q, and asks %q", change, v.ClientOwners, v.Asked)
		}
	}
}
