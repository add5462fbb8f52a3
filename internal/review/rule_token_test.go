package review

import (
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

const tokenLife = `require "t/p" { max_token_life = "90d" }`

var (
	held   = token("t/p", 1, 30*day)
	closed = objects{"t/p": "auth"}
)

// heldChange changes the token held. Terraform names the attributes as those that replace it.
func heldChange(action Action, attributes ...string) *TokenChange {
	c := &TokenChange{Resource: Resource{Address: "the.token", File: "plan"}, Action: action, Prior: Token{TokenID: held.TokenID, Grant: held.Grant}}
	if action != Delete {
		c.Planned = issue("t/p", 30*day).Planned
	}
	c.Explain(attributes)
	return c
}

func issue(scope string, life time.Duration) *TokenChange {
	return &TokenChange{Resource: Resource{Address: "the.new", File: "plan"}, Action: Create, Planned: Token{
		TokenID: andyx.TokenID{Scope: at(scope)}, Grant: andyx.Grant{Roles: andyx.Roles}, ValidFor: roundUp(life),
	}}
}

func (c *TokenChange) with(edit func(*TokenChange)) *TokenChange {
	edit(c)
	return c
}

func onlyFor(role andyx.Role, token andyx.Token) andyx.Token {
	token.Roles = []andyx.Role{role}
	return token
}

type tokenChanges = []*TokenChange

func reviewTokens(t *testing.T, node Node, policy string, tokens tokenChanges, changes ...*Change) *Result {
	t.Helper()
	plans := planOf(changes...)
	plans[0].Tokens = tokens
	result, err := Plans(t.Context(), options(t, node, policy), plans)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestATokenIsRevokedOnlyIfItsClientsAreCutOff(t *testing.T) {
	const found = "token-revoked t/p"
	live := closed.node().holding(held, onlyFor(andyx.Consume, token("t/p", 2, 9*day)), revoked(token("t/p", 3, day)), token("t/p", 4, -day))
	described := tokenChanges{heldChange(Replace, "description")}
	for name, c := range map[string]struct {
		node    *memory
		tokens  tokenChanges
		changes []*Change
		want    string
		says    says
	}{
		"a new description": {live, described, nil, found, says{"change to its description", "on 1 topic", "produce: a new one", "beside the old one", "!imported"}},
		"two arguments":     {live, tokenChanges{heldChange(Replace, "valid_for", "roles")}, nil, found, says{"its roles and valid_for"}},
		"a taint":           {live, tokenChanges{heldChange(Replace)}, nil, found, says{"-replace or a taint"}},
		"a destroy":         {live, tokenChanges{heldChange(Delete)}, nil, found, says{"destroys it", "produce: none", "consume: 00000002", "!00000003", "!00000004", "!moved"}},
		"a new label":       {live, tokenChanges{heldChange(Delete), issue("t/p", day)}, nil, found, says{"from = the.token", "to   = the.new"}},
		"an imported token": {live, tokenChanges{heldChange(Replace, "description").with(func(c *TokenChange) { c.Prior.Imported, c.Prior.Description = true, "${web}" })},
			nil, found, says{"imported", `description = "$${web}"`}},
		"a later expiry":                {live, tokenChanges{heldChange(Replace, "expires_at")}, nil, found, says{"its expires_at"}},
		"more than a rotation":          {live, tokenChanges{heldChange(Replace, "rotation_triggers", "roles")}, nil, found, says{"change to its roles."}},
		"a rotation that is due":        {live, tokenChanges{heldChange(Replace, "key")}, nil, "", nil},
		"rotation_triggers":             {live, tokenChanges{heldChange(Replace, "rotation_triggers")}, nil, "", nil},
		"an expiry moves with triggers": {live, tokenChanges{heldChange(Replace, "expires_at", "rotation_triggers")}, nil, "", nil},
		"an update":                     {live, tokenChanges{heldChange(Update)}, nil, "", nil},
		"an expired token":              {live, tokenChanges{heldChange(Delete).with(func(c *TokenChange) { c.Prior.ExpiresAt = now })}, nil, "", nil},
		"revoked already":               {closed.node().holding(revoked(held)), described, nil, "", nil},
		"authorization is off":          {objects{"t": "auth", "t/p/c": "auth"}.node().holding(held), described, nil, "", nil},
		"authorization goes off":        {live, described, closed.updates(objects{"t/p": ""}), "topics-opened t/p", nil},
		"it goes off in another plan":   {live, described, inFile("b", closed.updates(objects{"t/p": ""})...), found + ", topics-opened t/p", nil},
		"authorization comes on":        {objects{}.node().holding(held), described, objects{}.updates(closed), "clients-locked-out t/p, " + found, nil},
		"the whole level goes": {live, tokenChanges{heldChange(Delete)}, []*Change{destroy("t/p"), destroy("t/p/c"), destroy("t/p/c/x")},
			"destroyed t/p, destroyed t/p/c, destroyed t/p/c/x", nil},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, reviewTokens(t, c.node, "", c.tokens, c.changes...).Findings, c.want, c.says...)
		})
	}
}

func TestATokenGoesWithALevelAboveItsOwnOnlyOnANodeThatDeletes(t *testing.T) {
	for version, want := range map[andyx.Version]string{"v3.0.0": ", token-revoked t/p", "v3.1.0": ""} {
		node := closed.node().holding(held)
		node.version = version
		expect(t, reviewTokens(t, node, "", tokenChanges{heldChange(Delete)}, destroy("t")).Findings, "dependents-left t, destroyed t"+want)
	}
}

func TestTheGateFindsAReplacedTokenAndNoDestroyedOne(t *testing.T) {
	for action, want := range map[Action]string{Replace: "token-revoked t/p", Delete: ""} {
		expect(t, newGate(t, closed.node().holding(held), "").CheckToken(t.Context(), heldChange(action, "roles")), want)
	}
}

func TestANewTokenMayLiveOnlyAsLongAsThePolicyAllows(t *testing.T) {
	until := func(expiry time.Time) *TokenChange {
		return issue("t/p", 0).with(func(c *TokenChange) { c.Planned.ExpiresAt = expiry })
	}
	for name, c := range map[string]struct {
		change *TokenChange
		want   string
	}{
		"at the limit":      {issue("t/p", 90*day), ""},
		"above it":          {issue("t/p", 90*day+time.Minute), "max-token-life t/p"},
		"a stricter block":  {issue("t/p/c", 10*day), "max-token-life t/p/c"},
		"a level above":     {issue("t", 999*day), ""},
		"a fixed expiry":    {until(now.Add(91 * day)), "max-token-life t/p"},
		"an unknown expiry": {until(time.Time{}), "unknown-until-apply t/p"},
		"a rotation":        {heldChange(Replace, "key").with(func(c *TokenChange) { c.Planned.ValidFor = roundUp(91 * day) }), "max-token-life t/p"},
		"one that stays":    {heldChange(Update).with(func(c *TokenChange) { c.Planned.ValidFor = roundUp(91 * day) }), ""},
	} {
		t.Run(name, func(t *testing.T) {
			const policy = tokenLife + "\n" + `require "t/p/c" { max_token_life = "9d" }`
			expect(t, newGate(t, objects{}.node(), policy).CheckToken(t.Context(), c.change), c.want)
			expect(t, reviewTokens(t, objects{}.node(), policy, tokenChanges{c.change}).Findings, c.want)
		})
	}
}

func TestAnOfflineReviewDoesNotClaimThatALevelHasNoToken(t *testing.T) {
	prior := objects{"t": "", "t/p": "", "t/p/c": "", "t/p/c/x": ""}
	plans := planOf(prior.updates(closed)...)
	plans[0].Prior = func() ([]Stored[andyx.Object], error) { return prior.stored(Resource{}), nil }
	result, err := PlansOffline(t.Context(), options(t, nil, ""), plans)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, result.Findings, "clients-locked-out t/p, unknown-until-apply t/p", "!No live token", "produce: none in these plans")
}

func TestALockOutSaysWhichTokensTheLevelWillHave(t *testing.T) {
	for name, c := range map[string]struct {
		held   []andyx.Token
		tokens tokenChanges
		says   says
	}{
		"only dead ones": {[]andyx.Token{revoked(held), token("t/p", 2, -day), token("t", 3, day)}, nil, says{`No live token of product "t/p" lets a client produce or consume`}},
		"one role":       {[]andyx.Token{onlyFor(andyx.Produce, held)}, nil, says{"lets a client consume,", "produce: " + held.Key + ", until 2030-01-31"}},
		"both roles":     {[]andyx.Token{held}, nil, says{"!No live token", "consume: " + held.Key}},
		"a planned one":  {nil, tokenChanges{issue("t/p", day)}, says{"!No live token", "which no client has yet"}},
	} {
		t.Run(name, func(t *testing.T) {
			result := reviewTokens(t, objects{}.node().holding(c.held...), "", c.tokens, objects{}.updates(closed)...)
			expect(t, result.Findings, "clients-locked-out t/p", c.says...)
		})
	}
}
