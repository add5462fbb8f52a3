package promise

import "path"

// sequel is a second plan on a cluster. It can look safe on the node, and harm a peer that the first has left behind.
type sequel struct {
	peer     link                // noPeer if there is no sequel
	settings map[string]settings // the new ones, by level
}

// resources is the sequel's levels, as one team holds them after the first applies.
func (s sequel) resources(w world) (all []*resource) {
	byID := map[string]*resource{}
	for _, id := range w.ids(levels...) {
		r := &resource{label: id, kind: kindOf(id), team: nobody, parent: byID[path.Dir(id)], literal: id != root}
		r.before = &block{name: path.Base(id), settings: w[id]}
		if edited, isEdited := s.settings[id]; isEdited {
			r.team, r.after = 0, &block{name: r.before.name, settings: edited}
		}
		byID[id], all = r, append(all, r)
	}
	return all
}

// checkPeer wants no write to miss the peer unannounced, and holds the peer to the first part of the promise.
func (r *run) checkPeer() {
	if r.peer == noPeer {
		return
	}
	if !r.offline && r.peer != lost {
		r.checkReview(r.node.peer.missed)
	}
	if r.sequel.peer != noPeer {
		r.applySequel()
	}
	r.checkGate(r.node.peer.missed)
}

func (r *run) applySequel() {
	second := r.scenario
	second.resources = r.sequel.resources(r.node.now().world)
	team := newStandIn(r.t, second, 0)
	r.node.connectPeer(r.sequel.peer != down)
	team.succeed("the second plan", team.planUnder(providerBlock{warnOnly: true}))
	r.node.connectPeer(r.sequel.peer == up)
	start := len(r.node.moments()) - 1
	refused := team.apply(providerBlock{}, func() {})
	r.tally.addRefusals(refused)
	r.tally.endings["then a second plan on a cluster, "+applyEnding(refused, false)]++
	r.checkGate(suffered(r.node.moments()[start:]))
	r.checkPeerKeptSafe(start)
}

// checkPeerKeptSafe is for the writes since a moment. A policy or warn_only can let the peer fall behind.
func (r *run) checkPeerKeptSafe(start int) {
	if r.peer == noPeer || r.gate != noSetting {
		return
	}
	for _, h := range suffered(r.node.peer.history[start:]) {
		if opensOrDeletes(h.rule) {
			r.t.Fatalf("with no setting, the peer suffered %+v", h)
		}
	}
}
