package promise

import "net/http"

func (g *generator) drawCluster() {
	if g.theme != parting && !g.sometimes(cluster, 3) {
		return
	}
	g.peer = pick(g, up, up, down, lost)
	if g.theme == parting {
		g.paste, g.gate = false, noSetting
	}
	if g.gate == noSetting {
		g.drawSequel()
	}
	if g.sometimes(outages, 4) {
		g.outage = outage{method: http.MethodGet, fault: g.readFault(), routes: clusterRoute, times: g.number(2)}
	}
}

// drawSequel favours levels that give up their own settings, and so rely on what the first plan wrote above them.
func (g *generator) drawSequel() {
	g.sequel = sequel{pick(g, up, up, up, up, down, lost), map[string]settings{}}
	for _, id := range g.existing(levels...) {
		switch {
		case g.oneIn(3):
			g.sequel.settings[id] = g.settings(kindOf(id))
		case id != root:
			g.sequel.settings[id] = settings{}
		}
	}
}
