package review_test

import (
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

func TestATenantsChangeThatPeersNeverGetIsADanger(t *testing.T) {
	for name, c := range map[string]struct {
		node, to Objects
		want     string
		says     Says
	}{
		"a TTL goes":      {Objects{"t": "soft=1d hard=9d"}, Objects{"t": "hard=9d"}, "not-replicated t", Says{"soft_ttl of 1d", `"second"`, "ANDYX_ALLOW_OTHER_NODE=true"}},
		"the last TTL":    {Objects{"t": "hard=9d"}, Objects{"t": ""}, "hard-ttl-lost t, not-replicated t", Says{"goes on deleting"}},
		"deactivated":     {nil, Objects{"t": "inactive"}, "clients-locked-out t, needs-restart t, not-replicated t", Says{"goes on serving"}},
		"activated":       {Objects{"t": "inactive"}, Objects{"t": ""}, "needs-restart t, not-replicated t", Says{"goes on refusing"}},
		"a longer TTL":    {Objects{"t": "hard=9d"}, Objects{"t": "hard=10d"}, "", nil},
		"a product's TTL": {Objects{"t/p": "soft=1d hard=9d"}, Objects{"t/p": "hard=9d"}, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := c.node.Node().Named("second")
			Expect(t, NewGate(t, cluster, "").Plan(t, c.node.Updates(c.to)...), c.want, c.says...)
			Expect(t, Review(t, cluster, "", c.node.Updates(c.to)...).Verdicts, c.want, c.says...)
		})
	}
}

func TestNotReplicatedNeedsPeersAndTheFaultyVersion(t *testing.T) {
	node := Objects{"t": "soft=1d hard=9d"}
	newer := node.Node().Named("second")
	newer.NodeVersion = "v3.1.0"
	for _, n := range []*Node{node.Node(), newer} {
		Expect(t, NewGate(t, n, "").Plan(t, node.Updates(Objects{"t": "hard=9d"})...), "")
	}
}

func TestAnOfflinePeerIsFoundOnlyForAWrite(t *testing.T) {
	var node Objects
	cluster := node.Node()
	cluster.NodeInfo.OfflinePeers = []string{"second"}
	Expect(t, NewGate(t, cluster, "").Plan(t, node.Updates(Objects{"t/p": ""})...), "")
	Expect(t, NewGate(t, cluster, "").Plan(t, node.Updates(Objects{"t/p": "text"})...), "peer-offline t", `"second"`, "endpoint set to that node")
}

func TestAnOfflinePeerIsFoundForBothTenantsOfAMove(t *testing.T) {
	cluster := Objects{"u/p/c": ""}.Node().Holding(Held)
	cluster.NodeInfo.OfflinePeers = []string{"second"}
	Expect(t, Review(t, cluster, "", ReplaceTopic("u/p/c/x")).Verdicts, "peer-offline t, peer-offline u, renamed t/p/c/x")
	moved := With(HeldChange(review.Replace), func(c *review.TokenChange) { c.Planned.Scope = At("u/p") })
	Expect(t, ReviewTokens(t, cluster, "", []*review.TokenChange{moved}).Verdicts, "peer-offline t, peer-offline u")
}

func TestAnOfflinePeerIsFoundInEveryTenantForATokenWhoseScopeIsUnknown(t *testing.T) {
	cluster := Objects{"u/p/c": ""}.Node()
	cluster.NodeInfo.OfflinePeers = []string{"second"}
	anywhere := With(HeldChange(review.Create), func(c *review.TokenChange) { c.Planned.TokenID = andyx.TokenID{} })
	Expect(t, ReviewTokens(t, cluster, "", []*review.TokenChange{anywhere}).Verdicts, "peer-offline t, peer-offline u")
}
