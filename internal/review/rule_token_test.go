package review_test

import (
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

const tokenLife = `require "t/p" { max_token_life = "90d" }`

type tokenChanges = []*review.TokenChange

func onlyFor(role andyx.Role, token andyx.Token) andyx.Token {
	token.Roles = []andyx.Role{role}
	return token
}

func TestATokenIsRevokedOnlyIfItsClientsAreCutOff(t *testing.T) {
	const found = "token-revoked t/p"
	live := Closed.Node().Holding(Held, onlyFor(andyx.Consume, Token("t/p", 2, 9*Day)), Revoked(Token("t/p", 3, Day)), Token("t/p", 4, -Day))
	described := tokenChanges{HeldChange(review.Replace, "description")}
	for name, c := range map[string]struct {
		node    *Node
		tokens  tokenChanges
		changes []*review.Change
		want    string
		says    Says
	}{
		"a new description": {live, described, nil, found, Says{"change to its description", "on 1 topic", "produce: a new one", "beside the old one", "!imported"}},
		"two arguments":     {live, tokenChanges{HeldChange(review.Replace, "valid_for", "roles")}, nil, found, Says{"its roles and valid_for"}},
		"a rotation":        {live, tokenChanges{HeldChange(review.Replace)}, nil, found, Says{"The plan replaces it."}},
		"a destroy":         {live, tokenChanges{HeldChange(review.Delete)}, nil, found, Says{"destroys it", "produce: none", "consume: 00000002", "!00000003", "!00000004", "!moved"}},
		"a new label":       {live, tokenChanges{HeldChange(review.Delete), Issue("t/p", Day)}, nil, found, Says{"from = the.token", "to   = the.new"}},
		"an imported token": {live, tokenChanges{With(HeldChange(review.Replace), func(c *review.TokenChange) { c.Prior.Imported, c.Prior.Description = true, "${web}" })},
			nil, found, Says{"imported", `description = "$${web}"`}},
		"a later expiry":              {live, tokenChanges{HeldChange(review.Replace, "expires_at")}, nil, found, Says{"its expires_at"}},
		"an update":                   {live, tokenChanges{HeldChange(review.Update)}, nil, "", nil},
		"an expired token":            {Closed.Node().Holding(Token("t/p", 1, 0)), tokenChanges{With(HeldChange(review.Delete), func(c *review.TokenChange) { c.Prior.ExpiresAt = Now })}, nil, "", nil},
		"revoked already":             {Closed.Node().Holding(Revoked(Held)), described, nil, "", nil},
		"authorization is off":        {Objects{"t": "auth", "t/p/c": "auth"}.Node().Holding(Held), described, nil, "", nil},
		"authorization goes off":      {live, described, Closed.Updates(Objects{"t/p": ""}), found + ", topics-opened t/p", nil},
		"it goes off in another plan": {live, described, InFile("b", Closed.Updates(Objects{"t/p": ""})...), found + ", topics-opened t/p", nil},
		"authorization comes on":      {Objects{}.Node().Holding(Held), described, Objects{}.Updates(Closed), "clients-locked-out t/p, " + found, nil},
		"the whole level goes": {live, tokenChanges{HeldChange(review.Delete)}, []*review.Change{Destroy("t/p"), Destroy("t/p/c"), Destroy("t/p/c/x")},
			"destroyed t/p, destroyed t/p/c, destroyed t/p/c/x, " + found, nil},
	} {
		t.Run(name, func(t *testing.T) {
			Expect(t, ReviewTokens(t, c.node, "", c.tokens, c.changes...).Verdicts, c.want, c.says...)
		})
	}
}

func TestATokenIsRevokedBeforeALevelAboveItGoes(t *testing.T) {
	for _, version := range []andyx.Version{"v3.0.0", "v3.1.0"} {
		node := Closed.Node().Holding(Held)
		node.NodeVersion = version
		Expect(t, ReviewTokens(t, node, "", tokenChanges{HeldChange(review.Delete)}, Destroy("t")).Verdicts, "dependents-left t, destroyed t, token-revoked t/p")
	}
}

func TestTheGateFindsAReplacedTokenAndADestroyedOne(t *testing.T) {
	for _, action := range []review.Action{review.Replace, review.Delete} {
		Expect(t, NewGate(t, Closed.Node().Holding(Held), "").PlanToken(t, HeldChange(action, "roles")), "token-revoked t/p")
	}
}

func TestANewTokenMayLiveOnlyAsLongAsThePolicyAllows(t *testing.T) {
	until := func(expiry time.Time) *review.TokenChange {
		return With(Issue("t/p", 0), func(c *review.TokenChange) { c.Planned.ExpiresAt = expiry })
	}
	for name, c := range map[string]struct {
		change *review.TokenChange
		want   string
	}{
		"at the limit":      {Issue("t/p", 90*Day), ""},
		"above it":          {Issue("t/p", 90*Day+time.Minute), "max-token-life t/p"},
		"a stricter block":  {Issue("t/p/c", 10*Day), "max-token-life t/p/c"},
		"a level above":     {Issue("t", 999*Day), ""},
		"a fixed expiry":    {until(Now.Add(91 * Day)), "max-token-life t/p"},
		"an unknown expiry": {until(time.Time{}), "unknown-until-apply t/p"},
		"a rotation":        {With(HeldChange(review.Replace), func(c *review.TokenChange) { c.Planned.ValidFor = andyx.RoundUp(91 * Day) }), "max-token-life t/p"},
		"one that stays":    {With(HeldChange(review.Update), func(c *review.TokenChange) { c.Planned.ValidFor = andyx.RoundUp(91 * Day) }), ""},
	} {
		t.Run(name, func(t *testing.T) {
			const policyText = tokenLife + "\n" + `require "t/p/c" { max_token_life = "9d" }`
			Expect(t, NewGate(t, Objects{}.Node(), policyText).PlanToken(t, c.change), c.want)
			Expect(t, ReviewTokens(t, Objects{}.Node(), policyText, tokenChanges{c.change}).Verdicts, c.want)
		})
	}
}

func TestAnOfflineReviewDoesNotClaimThatALevelHasNoToken(t *testing.T) {
	prior := Objects{"t": "", "t/p": "", "t/p/c": "", "t/p/c/x": ""}
	plans := PlanOf(prior.Updates(Closed)...)
	plans[0].Prior = func() ([]tfstate.Stored[andyx.Object], error) { return prior.Stored(finding.Resource{}), nil }
	result, err := review.PlansOffline(t.Context(), Options(t, ""), plans)
	if err != nil {
		t.Fatal(err)
	}
	Expect(t, result.Verdicts, "clients-locked-out t/p", "!No live token", "produce: none in these plans")
}

func TestALockOutSaysWhichTokensTheLevelWillHave(t *testing.T) {
	for name, c := range map[string]struct {
		held   []andyx.Token
		tokens tokenChanges
		says   Says
	}{
		"only dead ones": {[]andyx.Token{Revoked(Held), Token("t/p", 2, -Day), Token("t", 3, Day)}, nil, Says{`No live token of product "t/p" lets a client produce or consume`}},
		"one role":       {[]andyx.Token{onlyFor(andyx.Produce, Held)}, nil, Says{"lets a client consume,", "produce: " + Held.Key + ", until 2030-01-31"}},
		"both roles":     {[]andyx.Token{Held}, nil, Says{"!No live token", "consume: " + Held.Key}},
		"a planned one":  {nil, tokenChanges{Issue("t/p", Day)}, Says{"!No live token", "which no client has yet"}},
	} {
		t.Run(name, func(t *testing.T) {
			result := ReviewTokens(t, Objects{}.Node().Holding(c.held...), "", c.tokens, Objects{}.Updates(Closed)...)
			Expect(t, result.Verdicts, "clients-locked-out t/p", c.says...)
		})
	}
}

func TestATokenIsExpiringInTheShorterOfAWeekAndAFifthOfItsLife(t *testing.T) {
	for _, c := range []struct {
		life, left time.Duration
		action     review.Action
		want       bool
	}{
		{90 * Day, 7*Day + time.Minute, review.Update, false}, {90 * Day, 7 * Day, review.Update, true}, {10 * Day, 2*Day + time.Minute, review.Update, false},
		{10 * Day, 2 * Day, review.Update, true}, {10 * Day, time.Minute, review.Replace, false}, {10 * Day, time.Minute, review.Delete, false},
	} {
		id, expiry := andyx.TokenID{Scope: At("t"), Key: "key"}, Now.Add(c.left)
		node := Objects{}.Node()
		node.PutToken(andyx.Token{TokenID: id, IssuedAt: expiry.Add(-c.life)})
		for _, validFor := range []andyx.TTL{andyx.TTL(c.life.Minutes()), 0} {
			token := tfstate.Token{TokenID: id, Grant: andyx.Grant{ExpiresAt: expiry}, ValidFor: validFor}
			verdicts := NewGate(t, node, "").PlanToken(t, &review.TokenChange{Action: c.action, Prior: token, Planned: token})
			if got := len(verdicts) == 1 && verdicts[0].Rule.Name == "token-expiring"; got != c.want {
				t.Errorf("%+v with valid_for %s: found %v", c, validFor, verdicts)
			}
		}
	}
}
