package drift_test

import (
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

var drifts = map[string]struct {
	state  *drift.State
	node   *Node
	policy string
	want   string
	says   Says
}{
	"no drift":                            {Objects{"t": "hard=1d"}.State(Token("t", 1, 30*Day)), Objects{"t": "hard=1d"}.Node().Holding(Token("t", 1, 30*Day)), "", "", nil},
	"a longer TTL":                        {Objects{"t": "hard=1d"}.State(), Objects{"t": "hard=2d"}.Node(), "", "changed t", Says{"1d in the state, 2d on the node", `"t/p/c": 1 topic`}},
	"a shorter TTL":                       {Objects{"t": "hard=2d"}.State(), Objects{"t": "hard=1d"}.Node(), "", "changed t, retention-shortened t", Says{"sooner than declared"}},
	"opened":                              {Objects{"t/p": "auth"}.State(), Objects{}.Node(), "", "changed t/p, topics-opened t/p", Says{"are open"}},
	"a description":                       {Objects{"t/p": "text"}.State(), Objects{}.Node(), "", "changed t/p", Says{"description differs", `!"text"`}},
	"a repair that shortens":              {Objects{"t": "hard=1d"}.State(), Objects{"t": "hard=2d"}.Node(), "", "changed t", Says{"will need an accept block for retention-shortened"}},
	"a repair that locks out":             {Objects{"t": "auth"}.State(), Objects{}.Node(), "", "changed t, topics-opened t", Says{"will need an accept block for clients-locked-out"}},
	"a harmless repair":                   {Objects{"t": "hard=2d"}.State(), Objects{"t": "hard=1d"}.Node(), "", "changed t, retention-shortened t", Says{"!accept block"}},
	"a plain topic":                       {Objects{}.State(), Objects{"t/p/c/y": ""}.Node(), "", "undeclared t/p/c/y", Says{"A client may have created it", "Terraform may have destroyed it"}},
	"a topic that no client makes":        {Objects{}.State(), Objects{"t/p/c/y": "text"}.Node(), "", "undeclared t/p/c/y", Says{"!A client", "Terraform may have destroyed it"}},
	"no auto-creation":                    {Objects{}.State(), Objects{"t/p": "no-auto", "t/p/d": ""}.Node(), "", "changed t/p, undeclared t/p/d", Says{"!A client"}},
	"a subscription that was not deleted": {Objects{}.State(), Objects{"t/p/c/x/s": ""}.Node(), "", "undeclared t/p/c/x/s", Says{"!destroyed"}},
	"a long-lived token": {Objects{}.State(Token("t/p", 1, 91*Day), Token("t/p", 2, 90*Day), Token("t", 3, 99*Day)),
		Objects{}.Node().Holding(Token("t/p", 1, 91*Day), Token("t/p", 2, 90*Day), Token("t", 3, 99*Day), Revoked(Token("t/p", 4, 99*Day))),
		`require "t/p" { max_token_life = "90d" }`, "max-token-life t/p", Says{"00000001", "until 2030-04-02"}},
	"a lost topic": {Objects{"t/p/c/y": ""}.State(), Objects{}.Node(), "", "missing t/p/c/y", nil},
	"only the topmost is undeclared": {Objects{}.State(), Objects{"t/q": "hard=1d", "t/q/c/x": ""}.Node(), "", "undeclared t/q",
		Says{"1 component, 1 topic", "its own retention", "export 't/q'"}},
	"a revoked token":            {Objects{}.State(Token("t", 1, Day)), Objects{}.Node().Holding(Revoked(Token("t", 1, Day))), "", "missing t", Says{"was revoked"}},
	"an expired token":           {Objects{}.State(Token("t", 1, -Day)), Objects{}.Node().Holding(Token("t", 1, -Day)), "", "missing t", Says{"has expired"}},
	"an expiring token":          {Objects{}.State(Token("t", 1, Day)), Objects{}.Node().Holding(Token("t", 1, Day)), "", "token-expiring t", Says{"in 1d"}},
	"a token made by hand":       {Objects{}.State(), Objects{}.Node().Holding(Token("t/p", 1, Day)), "", "undeclared-token t/p", Says{`"produce", "consume"`}},
	"dead tokens":                {Objects{}.State(), Objects{}.Node().Holding(Token("t", 1, -Day), Revoked(Token("t", 2, Day))), "", "", nil},
	"one token twice":            {Objects{}.State(Token("t", 1, 30*Day), Token("t", 1, 30*Day)), Objects{}.Node().Holding(Token("t", 1, 30*Day)), "", "declared-twice t", nil},
	"a component's own settings": {Objects{}.State(), Objects{"t/p/c": "auth hard=1m"}.Node(), "require \"t\" {\ntoken = true\nmin_ttl = \"1d\"\n}", "clients-locked-out t/p/c, min-ttl t/p/c, retention-shortened t/p/c", nil},
}

func TestDriftGetsItsFindingsAndNoOthers(t *testing.T) {
	for name, c := range drifts {
		t.Run(name, func(t *testing.T) {
			Expect(t, VerdictsOf(Drift(t, c.node, c.node.Snapshot(), c.policy, c.state)), c.want, c.says...)
		})
	}
}

func TestDamageIsFoundWhetherOrNotAStateHoldsTheObject(t *testing.T) {
	for id, want := range map[string]string{"t/p/c/x": "damaged t/p/c/x", "t/p/c/y": "damaged t/p/c/y, undeclared t/p/c/y"} {
		node := Objects{id: ""}.Node()
		found := node.Snapshot()
		found.Damaged[At(id)] = andyx.ErrDamaged
		Expect(t, VerdictsOf(Drift(t, node, found, "", Objects{}.State())), want)
	}
}

func TestDriftSaysThatItDidNotReadTheTokensElsewhere(t *testing.T) {
	for words, want := range map[string]string{"auth": "report ID", "": "!report ID"} {
		levels := Objects{"t": words}
		Holds(t, DriftWith(t, levels.Node(), tfstate.FailOthers, []andyx.Path{At("t")}, levels.State()).Notes.String(), want)
	}
}

func TestATokenThatIsListedUnderAnotherOwnerIsReadByItsKey(t *testing.T) {
	live := Token("t/p", 1, 30*Day)
	for _, c := range []struct {
		held        andyx.Token
		want, notes string
	}{{live, "", "lists 1 declared token under another owner"}, {Revoked(live), "missing t/p", "!another owner"}} {
		node, misfiled := Objects{}.Node().Holding(c.held), c.held
		misfiled.Scope = At("t/q")
		for _, listed := range [][]andyx.Token{nil, {misfiled}} {
			found := node.Snapshot()
			found.Tokens = listed
			result := Drift(t, node, found, "", Objects{}.State(live))
			Expect(t, VerdictsOf(result), c.want)
			Holds(t, result.Notes.String(), c.notes)
		}
	}
}

func TestAPreviousTokenIsMissingOnlyIfItIsRevokedBeforeItExpires(t *testing.T) {
	current, previous := Token("t", 1, 30*Day), Token("t", 2, Day)
	state := Objects{}.State(current)
	state.Tokens[0].Value.PreviousKey = previous.Key
	for _, c := range []struct {
		previous andyx.Token
		want     string
		says     Says
	}{{previous, "", nil}, {Revoked(previous), "missing t", Says{previous.Key, "previous token"}}, {Revoked(Token("t", 2, -Day)), "", nil}} {
		node := Objects{}.Node().Holding(current, c.previous)
		Expect(t, VerdictsOf(Drift(t, node, node.Snapshot(), "", state)), c.want, c.says...)
	}
}

func TestADeclaredTokenAboveTheScopeIsCompared(t *testing.T) {
	above := Token("t", 1, 30*Day)
	for want, stored := range map[string]andyx.Token{"": above, "missing t": Revoked(above)} {
		node := Objects{}.Node().Holding(stored)
		found := node.Snapshot()
		found.Tokens = nil
		declared, err := drift.NewDeclared(node.NodeInfo, tfstate.FailOthers, []*drift.State{Objects{}.State(above)}, []andyx.Path{At("t/p")})
		if err != nil {
			t.Fatal(err)
		}
		result, err := drift.Compare(t.Context(), node, drift.Options{Policy: MustPolicy(t, ""), Now: Now}, declared, found)
		if err != nil {
			t.Fatal(err)
		}
		Expect(t, VerdictsOf(result), want)
		Holds(t, result.Notes.String(), "!another owner")
	}
}
