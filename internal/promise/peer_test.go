package promise

import (
	"maps"
	"path"
	"strings"
)

// link is how the cluster's other node is connected during one plan and its apply.
type link string

const (
	noPeer link = ""
	up     link = "up"
	down   link = "down"
	lost   link = "lost" // up for the plan and the review, and down for the apply
)

const (
	peerOffline   = "peer-offline"
	notReplicated = "not-replicated"
)

// peer is the cluster's other node. The sandbox only lists it, so the oracle keeps its copy of the world.
type peer struct {
	down         bool
	missesTenant bool     // as on v3.0.x, where some changes to a tenant never spread
	history      []moment // one for each of the node's, without tokens
	missed       []harm   // the writes to objects that did not arrive
}

// connectPeer must not overlap with a write.
func (n *node) connectPeer(connected bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.peer == nil {
		n.peer = &peer{missesTenant: !n.deletes, history: []moment{{world: n.history[0].world}}}
	}
	n.peer.down = !connected
	n.SetPeer("peer", connected)
}

// receive follows one write to an object or to one of its tokens, which took the node from before to after.
func (p *peer) receive(id string, isToken bool, before, after world) {
	w := maps.Clone(p.history[len(p.history)-1].world)
	switch {
	case isToken:
	case p.down:
		inTenant, _, _ := strings.Cut(id, "/")
		p.missed = append(p.missed, harm{rule: peerOffline, id: inTenant})
	case !after.has(id):
		maps.DeleteFunc(w, func(other string, _ settings) bool { return within(other, id) })
	case w.has(id):
		own, missed := p.changed(id, w[id], before[id], after[id])
		w[id] = own
		for other := range before {
			if missed && kindOf(other) == topic && p.history[0].has(other) { // a finding lists no topic that is new
				p.missed = append(p.missed, harm{rule: notReplicated, id: other})
			}
		}
	case !before.has(id) && w.has(path.Dir(id)):
		w[id] = after[id]
	}
	p.history = append(p.history, moment{world: w})
}

// changed is the peer's own settings after a write that took the node's from old to now.
func (p *peer) changed(id string, own, old, now settings) (_ settings, missed bool) {
	staysLocal := p.missesTenant && kindOf(id) == tenant
	if old.auth != now.auth || old.variant != now.variant { // one write holds all the flags
		own.auth, own.variant = now.auth, now.variant
	}
	ttl := func(own, old, now int) int {
		removed, addedAgain := now == 0, old == 0 && own != 0
		if old == now || staysLocal && (removed || addedAgain) {
			return own
		}
		return now
	}
	own.soft, own.hard = ttl(own.soft, old.soft, now.soft), ttl(own.hard, old.hard, now.hard)
	if old.inactive != now.inactive && !staysLocal {
		own.inactive = now.inactive
	}
	if old.soft != now.soft && own.soft != now.soft || old.hard != now.hard && own.hard != now.hard || old.inactive != now.inactive && staysLocal {
		return own, true
	}
	return own, false
}
