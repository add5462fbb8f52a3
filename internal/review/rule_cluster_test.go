package review

import "testing"

func TestATenantsChangeThatPeersNeverGetIsADanger(t *testing.T) {
	for name, c := range map[string]struct {
		node, to objects
		want     string
		says     says
	}{
		"a TTL goes":      {objects{"t": "soft=1d hard=9d"}, objects{"t": "hard=9d"}, "not-replicated t", says{"soft_ttl of 1d", `"second"`, "once for each"}},
		"the last TTL":    {objects{"t": "hard=9d"}, objects{"t": ""}, "hard-ttl-lost t, not-replicated t", says{"go on deleting"}},
		"deactivated":     {nil, objects{"t": "inactive"}, "clients-locked-out t, needs-restart t, not-replicated t", says{"go on serving"}},
		"activated":       {objects{"t": "inactive"}, objects{"t": ""}, "needs-restart t, not-replicated t", says{"go on refusing"}},
		"a longer TTL":    {objects{"t": "hard=9d"}, objects{"t": "hard=10d"}, "", nil},
		"a product's TTL": {objects{"t/p": "soft=1d hard=9d"}, objects{"t/p": "hard=9d"}, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := c.node.node().named("second")
			expect(t, newGate(t, cluster, "").plan(t, c.node.updates(c.to)...), c.want, c.says...)
			expect(t, reviewAll(t, cluster, "", c.node.updates(c.to)...).Findings, c.want, c.says...)
		})
	}
}

func TestNotReplicatedNeedsPeersAndTheFaultyVersion(t *testing.T) {
	node := objects{"t": "soft=1d hard=9d"}
	newer := node.node().named("second")
	newer.version = "v3.1.0"
	for _, n := range []*memory{node.node(), newer} {
		expect(t, newGate(t, n, "").plan(t, node.updates(objects{"t": "hard=9d"})...), "")
	}
}
