package promise

import (
	"maps"
	"net/http"
	"slices"
)

// readFault favours the answer that looks most like the node's own.
func (g *generator) readFault() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(readFaults)), func(name string) bool { return name == noSettings })
	return pick(g, append(names, "JSON 404", "JSON 404")...)
}

func (g *generator) drawFailure() {
	commands := []string{"review", "review", "drift"}
	if g.audited {
		commands = append(commands, "report", "report")
	}
	g.failure = failure{pick(g, commands...), g.readFault(), pick(g, anyRoute, listRoute), g.number(64)}
	if g.oneIn(6) {
		g.failure.fault = noSettings
	}
	if g.theme == credentials && g.oneIn(2) {
		g.failure.routes = tokenRoute
	}
}

func (g *generator) drawOutage() {
	g.outage = outage{
		method: pick(g, http.MethodGet, http.MethodGet, http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete),
		level:  pick(g, root, pick(g, g.existing(tenant, product, component)...)),
		routes: anyRoute, skip: pick(g, 0, 0, 1, 2), times: g.number(2),
	}
	if g.outage.method != http.MethodGet {
		g.outage.fault = pick(g, slices.Sorted(maps.Keys(writeFaults))...)
		return
	}
	g.outage.fault, g.outage.routes = g.readFault(), pick(g, anyRoute, listRoute, settingRoute)
	if g.theme == credentials && g.oneIn(2) {
		g.outage.routes = tokenRoute
	}
}
