package promise

import "terraform-provider-andyx/internal/sandbox"

// meddling is a change by hand after the applies. It may find nothing to change.
type meddling struct {
	act, tenant  string
	target, days int // target chooses among the tenant's objects that the act can change
}

type act struct {
	kinds []int
	do    func(n *node, id string, m meddling)
}

var levels = []int{tenant, product, component}

var acts = map[string]act{
	"set a soft TTL": {levels, setTTL("SOFT_TTL")},
	"set a hard TTL": {levels, setTTL("HARD_TTL")},
	"switch authorization": {levels, func(n *node, id string, _ meddling) {
		n.setFlag(id, authFlag, !n.readSettings(id).auth)
	}},
	"switch another flag": {[]int{tenant, component}, func(n *node, id string, _ meddling) {
		flag := variantFlags[kindOf(id)]
		n.setFlag(id, flag, !ask[map[string]bool](n, route(id)+"/settings")[flag])
	}},
	"switch active": {[]int{tenant}, func(n *node, id string, _ meddling) {
		n.call("PUT", route(id)+map[bool]string{true: "/activate", false: "/deactivate"}[n.readSettings(id).inactive], nil)
	}},
	"add a tenant": {[]int{tenant}, func(n *node, _ string, _ meddling) {
		check(n.t, n.Connect(sandbox.Tenant, "", "extra"))
	}},
	"add a child": {[]int{tenant, product, component, topic}, func(n *node, id string, m meddling) {
		name := []string{"extra", "writer3"}[m.days%2]
		check(n.t, n.Connect(sandboxKinds[kindOf(id+"/"+name)], id, name))
	}},
	"remove an object": {[]int{product, component, topic, producer, subscription}, func(n *node, id string, _ meddling) {
		check(n.t, n.Remove(sandboxKinds[kindOf(id)], id))
	}},
	"issue a token": {levels, func(n *node, id string, m meddling) {
		n.issue(id, grant{description: "by hand", roles: "produce", validFor: m.days}, fresh) // it expires at once for 0 days
	}},
	"revoke a level's tokens": {levels, func(n *node, id string, _ meddling) {
		for key := range n.readKeyring(world{id: {}}) {
			n.revoke(id, key)
		}
	}},
}

func setTTL(ttlType string) func(*node, string, meddling) {
	return func(n *node, id string, m meddling) {
		n.removeTTL(id, ttlType)
		n.addTTL(id, ttlType, m.days)
	}
}

func (m meddling) do(n *node) {
	if targets := n.readWorld(m.tenant).ids(acts[m.act].kinds...); len(targets) > 0 {
		acts[m.act].do(n, targets[m.target%len(targets)], m)
	}
}
