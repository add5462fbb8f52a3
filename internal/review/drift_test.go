package review

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

const day = 24 * time.Hour

// token is a live one for both roles, which was issued 90 days before it expires.
func token(scope string, n int, left time.Duration) andyx.Token {
	return andyx.Token{
		TokenID: andyx.TokenID{Scope: at(scope), Key: fmt.Sprintf("%08d-0000-0000-0000-000000000000", n)},
		Grant:   andyx.Grant{Roles: andyx.Roles, ExpiresAt: now.Add(left)}, IssuedAt: now.Add(left - 90*day), Active: true,
	}
}

func (m *memory) holding(tokens ...andyx.Token) *memory {
	for _, token := range tokens {
		m.tokens[token.TokenID] = token
	}
	return m
}

// state also holds the topic t/p/c/x.
func (o objects) state(tokens ...andyx.Token) *State {
	state, all := &State{File: "state"}, objects{"t/p/c/x": ""}
	maps.Copy(all, o)
	state.Objects = all.stored(Resource{File: state.File})
	for _, token := range tokens {
		state.Tokens = append(state.Tokens, Stored[Token]{Value: Token{TokenID: token.TokenID, Grant: token.Grant}})
	}
	return state
}

func driftOf(t *testing.T, node *memory, found *andyx.Snapshot, policy string, states ...*State) *Result {
	t.Helper()
	declared, err := NewDeclared(node.info, FailOthers, states, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Drift(t.Context(), DriftOptions{Options: options(t, node, policy)}, declared, found)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func revoked(token andyx.Token) andyx.Token {
	token.Active = false
	return token
}

var drifts = map[string]struct {
	state  *State
	node   *memory
	policy string
	want   string
	says   says
}{
	"no drift":                            {objects{"t": "hard=1d"}.state(token("t", 1, 30*day)), objects{"t": "hard=1d"}.node().holding(token("t", 1, 30*day)), "", "", nil},
	"a longer TTL":                        {objects{"t": "hard=1d"}.state(), objects{"t": "hard=2d"}.node(), "", "changed t", says{"1d in the state, 2d on the node", `"t/p/c": 1 topic`}},
	"a shorter TTL":                       {objects{"t": "hard=2d"}.state(), objects{"t": "hard=1d"}.node(), "", "changed t, retention-shortened t", says{"sooner than declared"}},
	"opened":                              {objects{"t/p": "auth"}.state(), objects{}.node(), "", "changed t/p, topics-opened t/p", says{"are open"}},
	"a description":                       {objects{"t/p": "text"}.state(), objects{}.node(), "", "changed t/p", says{"description differs", `!"text"`}},
	"a repair that shortens":              {objects{"t": "hard=1d"}.state(), objects{"t": "hard=2d"}.node(), "", "changed t", says{"will need an accept block for retention-shortened"}},
	"a repair that locks out":             {objects{"t": "auth"}.state(), objects{}.node(), "", "changed t, topics-opened t", says{"will need an accept block for clients-locked-out"}},
	"a harmless repair":                   {objects{"t": "hard=2d"}.state(), objects{"t": "hard=1d"}.node(), "", "changed t, retention-shortened t", says{"!accept block"}},
	"a plain topic":                       {objects{}.state(), objects{"t/p/c/y": ""}.node(), "", "undeclared t/p/c/y", says{"A client may have created it", "Terraform may have destroyed it"}},
	"a topic that no client makes":        {objects{}.state(), objects{"t/p/c/y": "text"}.node(), "", "undeclared t/p/c/y", says{"!A client", "Terraform may have destroyed it"}},
	"no auto-creation":                    {objects{}.state(), objects{"t/p": "no-auto", "t/p/d": ""}.node(), "", "undeclared t/p/d", says{"!A client"}},
	"a subscription that was not deleted": {objects{}.state(), objects{"t/p/c/x/s": ""}.node(), "", "undeclared t/p/c/x/s", says{"!destroyed"}},
	"a long-lived token": {objects{}.state(token("t/p", 1, 91*day), token("t/p", 2, 90*day), token("t", 3, 99*day)),
		objects{}.node().holding(token("t/p", 1, 91*day), token("t/p", 2, 90*day), token("t", 3, 99*day), revoked(token("t/p", 4, 99*day))),
		tokenLife, "max-token-life t/p", says{"00000001", "until 2030-04-02"}},
	"a lost topic": {objects{"t/p/c/y": ""}.state(), objects{}.node(), "", "missing t/p/c/y", nil},
	"only the topmost is undeclared": {objects{}.state(), objects{"t/q": "hard=1d", "t/q/c/x": ""}.node(), "", "undeclared t/q",
		says{"1 component, 1 topic", "its own retention", "export -- 't/q'"}},
	"a revoked token":            {objects{}.state(token("t", 1, day)), objects{}.node().holding(revoked(token("t", 1, day))), "", "missing t", says{"was revoked"}},
	"an expired token":           {objects{}.state(token("t", 1, -day)), objects{}.node().holding(token("t", 1, -day)), "", "missing t", says{"has expired"}},
	"an expiring token":          {objects{}.state(token("t", 1, day)), objects{}.node().holding(token("t", 1, day)), "", "token-expiring t", says{"in 1d"}},
	"a token made by hand":       {objects{}.state(), objects{}.node().holding(token("t/p", 1, day)), "", "undeclared-token t/p", says{`"produce", "consume"`}},
	"dead tokens":                {objects{}.state(), objects{}.node().holding(token("t", 1, -day), revoked(token("t", 2, day))), "", "", nil},
	"one token twice":            {objects{}.state(token("t", 1, 30*day), token("t", 1, 30*day)), objects{}.node().holding(token("t", 1, 30*day)), "", "declared-twice t", nil},
	"a component's own settings": {objects{}.state(), objects{"t/p/c": "auth hard=1m"}.node(), "require \"t\" {\ntoken = true\nmin_ttl = \"1d\"\n}", "min-ttl t/p/c", nil},
}

func TestDriftGetsItsFindingsAndNoOthers(t *testing.T) {
	for name, c := range drifts {
		t.Run(name, func(t *testing.T) {
			expect(t, driftOf(t, c.node, c.node.snapshot(), c.policy, c.state).Findings, c.want, c.says...)
		})
	}
}

func TestDamageIsFoundWhetherOrNotAStateHoldsTheObject(t *testing.T) {
	for id, want := range map[string]string{"t/p/c/x": "damaged t/p/c/x", "t/p/c/y": "damaged t/p/c/y, undeclared t/p/c/y"} {
		node := objects{id: ""}.node()
		found := node.snapshot()
		found.Damaged[at(id)] = andyx.ErrDamaged
		expect(t, driftOf(t, node, found, "", objects{}.state()).Findings, want)
	}
}

func TestDriftSaysThatItDidNotReadTheTokensElsewhere(t *testing.T) {
	for words, want := range map[string]string{"auth": "report ID", "": "!report ID"} {
		levels := objects{"t": words}
		holds(t, strings.Join(driftOf(t, levels.node(), levels.node().snapshot(), "", levels.state()).Notes, "\n"), want)
	}
}

func TestAReportJudgesAComponentByItsOwnSettingsToo(t *testing.T) {
	node := objects{"t/p/c": "auth hard=1m", "t/p/d": "hard=2d"}.node()
	report, err := Audit(t.Context(), options(t, node, "require \"t\" {\ntoken = true\nmin_ttl = \"1d\"\n}"), node.snapshot())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, report.Findings, "min-ttl t/p/c, token-required t/p/d")
}

func TestATokenThatIsListedUnderAnotherOwnerIsReadByItsKey(t *testing.T) {
	live := token("t/p", 1, 30*day)
	for _, c := range []struct {
		held        andyx.Token
		want, notes string
	}{{live, "", "lists 1 declared token under another owner"}, {revoked(live), "missing t/p", "!another owner"}} {
		node, misfiled := objects{}.node().holding(c.held), c.held
		misfiled.Scope = at("t/q")
		for _, listed := range [][]andyx.Token{nil, {misfiled}} {
			found := node.snapshot()
			found.Tokens = listed
			result := driftOf(t, node, found, "", objects{}.state(live))
			expect(t, result.Findings, c.want)
			holds(t, strings.Join(result.Notes, "\n"), c.notes)
		}
	}
}

func TestAPreviousTokenIsMissingOnlyIfItIsRevokedBeforeItExpires(t *testing.T) {
	current, previous := token("t", 1, 30*day), token("t", 2, day)
	state := objects{}.state(current)
	state.Tokens[0].Value.PreviousKey = previous.Key
	for _, c := range []struct {
		previous andyx.Token
		want     string
		says     says
	}{{previous, "", nil}, {revoked(previous), "missing t", says{previous.Key, "previous token"}}, {revoked(token("t", 2, -day)), "", nil}} {
		node := objects{}.node().holding(current, c.previous)
		expect(t, driftOf(t, node, node.snapshot(), "", state).Findings, c.want, c.says...)
	}
}

func TestADeclaredTokenAboveTheScopeIsCompared(t *testing.T) {
	above := token("t", 1, 30*day)
	for want, stored := range map[string]andyx.Token{"": above, "missing t": revoked(above)} {
		node := objects{}.node().holding(stored)
		found := node.snapshot()
		found.Tokens = nil
		declared, err := NewDeclared(node.info, FailOthers, []*State{objects{}.state(above)}, []andyx.Path{at("t/p")})
		if err != nil {
			t.Fatal(err)
		}
		result, err := Drift(t.Context(), DriftOptions{Options: options(t, node, "")}, declared, found)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, result.Findings, want)
		holds(t, strings.Join(result.Notes, "\n"), "!another owner")
	}
}
