package drift_test

import (
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

func TestDriftCoversTheWholeNode(t *testing.T) {
	deposed := Objects{"t/p/old": "auth", "t/p/old/x": ""}.State()
	for i, o := range deposed.Objects {
		deposed.Objects[i].Deposed = o.Value.Path == At("t/p/old")
	}
	shipped := Objects{"default": "", "public": "", "system/logging/storage": "", "system/other": "hard=1m"}
	for name, c := range map[string]struct {
		node  *Node
		state *drift.State
		want  string
		says  Says
	}{
		"a node as shipped":        {shipped.Node(), Objects{}.State(), "", nil},
		"a new tenant":             {Objects{"n": ""}.Node(), Objects{}.State(), "undeclared n", nil},
		"a token of public":        {shipped.Node().Holding(Token("public", 1, Day)), Objects{}.State(), "undeclared-token public", nil},
		"a token of system":        {shipped.Node().Holding(Token("system/logging", 1, Day)), Objects{}.State(), "undeclared-token system/logging", nil},
		"a TTL on an empty tenant": {Objects{"default": "hard=1m"}.Node(), Objects{}.State(), "changed default", Says{"none by default, 1m on the node"}},
		"a TTL above a state":      {Objects{"t": "hard=1m"}.Node(), Objects{}.State(), "retention-shortened t", Says{"is in no state"}},
		"a deposed component":      {Objects{"t/p/old/x": ""}.Node(), deposed, "changed t/p/old, topics-opened t/p/old", Says{"deposed"}},
		"a forgotten topic":        {Objects{"t/p/c/y/s": ""}.Node(), Objects{"t/p/c/y/s": ""}.State(), "undeclared t/p/c/y", nil},
	} {
		t.Run(name, func(t *testing.T) {
			Expect(t, VerdictsOf(Drift(t, c.node, c.node.Snapshot(), "", c.state)), c.want, c.says...)
		})
	}
}

func TestALevelAboveTheScopeIsNotComparedWithTheDefaults(t *testing.T) {
	Expect(t, VerdictsOf(DriftWith(t, Objects{"t": "hard=90d"}.Node(), tfstate.FailOthers, []andyx.Path{At("t/p")}, Objects{}.State())), "")
}

func TestAnAcceptedTTLOfALevelWithoutStateFailsAgainWhenItGetsShorter(t *testing.T) {
	drifted := func(ttl, policyText string) *drift.Result {
		node := Objects{"t": "hard=" + ttl}.Node()
		return Drift(t, node, node.Snapshot(), "fail_on = [\"warning\"]\n"+policyText, Objects{}.State())
	}
	blocks := BlocksOf(VerdictsOf(drifted("90d", ""))...)
	if Holds(t, blocks, `"90d"`, "expires"); drifted("90d", blocks).Fails() || !drifted("89d", blocks).Fails() {
		t.Errorf("these must accept 90d, and not 89d:\n%s", blocks)
	}
}

func TestTheBlockForAChangeThatCausesADangerExpires(t *testing.T) {
	for ttl, expires := range map[string]string{"1d": "expires", "9d": "!expires"} {
		node := Objects{"t": "hard=" + ttl}.Node()
		verdicts := VerdictsOf(Drift(t, node, node.Snapshot(), `fail_on = ["warning"]`, Objects{"t": "hard=5d"}.State()))
		Holds(t, BlocksOf(verdicts[len(verdicts)-1]), `accept "changed"`, expires)
	}
}

func TestAFindingSaysWhenTheNodeRecordedTheRetention(t *testing.T) {
	node := Objects{}.Node()
	node.Put(andyx.Object{Path: At("t"), Settings: SettingsOf("t", "hard=1m"), RetentionRecordedAt: Now})
	Expect(t, VerdictsOf(Drift(t, node, node.Snapshot(), "", Objects{"t": "hard=5d"}.State())), "changed t, retention-shortened t", "at 2030-01-01T00:00:00Z")
}

func TestAClientThatIsMarkedAsDeletedIsUndeclaredWhileItIsConnected(t *testing.T) {
	node := Objects{}.Node()
	node.Put(andyx.Object{Path: At("t/p/c/x/s"), Deleted: true})
	Expect(t, VerdictsOf(Drift(t, node, node.Snapshot(), "", Objects{}.State())), "")
	node.Connected = andyx.Connections{At("t/p/c/x"): {Subscriptions: []string{"s"}}}
	Expect(t, VerdictsOf(Drift(t, node, node.Snapshot(), "", Objects{}.State())), "undeclared t/p/c/x/s", "marked as deleted")
}

func TestARequireBlockReachesTheNodesOwnTenant(t *testing.T) {
	node := Objects{"system": "hard=1m", "system/logging/storage/x": ""}.Node()
	result := Drift(t, node, node.Snapshot(), `require "system" { min_ttl = "7d" }`, Objects{}.State())
	Expect(t, VerdictsOf(result), "min-ttl system/logging/storage, retention-shortened system")
}

func TestAPrintedBlockForASettingAcceptsItOnThatLevelOnly(t *testing.T) {
	declared := Objects{"t": "", "t/p": "hard=1d"}.State()
	node := Objects{"t": "hard=1d", "t/p": "hard=1d"}.Node()
	block := WithReason(Drift(t, node, node.Snapshot(), `fail_on = ["warning"]`, declared).Verdicts[0].Proposals[0])
	for words, fails := range map[string]bool{"hard=1d": false, "hard=2d": true} {
		node := Objects{"t": "hard=1d", "t/p": words}.Node()
		if got := Drift(t, node, node.Snapshot(), `fail_on = ["warning"]`+"\n"+block, declared).Fails(); got != fails {
			t.Errorf("with %s on the product, fails is %t under:\n%s", words, got, block)
		}
	}
}

func TestAPreviousTokenThatTheNodeLacksIsMissing(t *testing.T) {
	node, state := Closed.Node().Holding(Held), Closed.State(Held)
	state.Tokens[0].Value.PreviousKey = Token("t/p", 2, Day).Key
	Expect(t, VerdictsOf(Drift(t, node, node.Snapshot(), "", state)), "missing t/p", "previous token")
}
