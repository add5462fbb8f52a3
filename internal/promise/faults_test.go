package promise

import (
	"net/http"
	"time"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const noSettings = "204 on /settings"

var readFaults = map[string]sandbox.Fault{
	"500": {Status: 500}, "502": {Status: 502, Body: "<html>Bad Gateway</html>"}, "503": {Status: 503}, "401": {Status: 401},
	"dropped": {Drop: true}, "truncated": {Truncate: true},
	"empty 404": {Status: 404}, "HTML 404": {Status: 404, Body: "<html>Not Found</html>"}, "JSON 404": {Status: 404, Body: `"Not Found"`},
	"HTML 200": {Status: 200, Body: "<html>Sign in</html>"}, "{}": {Status: 200, Body: "{}"}, "null": {Status: 200, Body: "null"},
	noSettings: {Status: 204},
}

// writeFaults has no empty 500, after which the next team's write would damage the node.
var writeFaults = map[string]sandbox.Fault{
	"401": {Status: 401}, "503": {Status: 503}, "dropped": {Drop: true}, "HTML 200": {Status: 200, Body: "<html>Sign in</html>"},
	"stored, then 503": {Status: 503, Apply: true}, "stored, then dropped": {Drop: true, Apply: true},
}

const (
	anyRoute     = `.*`
	listRoute    = `/(products|components|topics)$` // a list that is taken for empty hides all below it
	settingRoute = `/(settings|retentions)`
	tokenRoute   = `/tokens`
	clusterRoute = `/clusters`
)

// failure is the one read of a command that fails in a case.
type failure struct {
	command, fault string
	routes         string // a pattern for the reads to choose from
	read           int
}

// outage is the requests that fail during the applies. Without a fault there is none.
type outage struct {
	method, fault string
	level, routes string // it hits the routes at or below the level, if there is one, that match the pattern
	skip, times   int    // as in sandbox.Fault
}

// begin starts the outage, and counts the requests that it hits.
func (o outage) begin(n *node) {
	if o.fault == "" {
		return
	}
	fault := writeFaults[o.fault]
	if o.method == http.MethodGet {
		fault = readFaults[o.fault]
		fault.Delay = 10 * time.Millisecond // lets the reads beside it finish, so that there is a partial result
	}
	fault.Method, fault.Skip, fault.Times = o.method, o.skip, o.times
	if fault.Path = "^/api/v3" + o.routes; o.level != "" {
		fault.Path = "^/api/v3" + harness.Route(o.level) + ".*" + o.routes
	}
	fault.Before = func() { n.failures.Add(1) }
	n.Inject(fault)
}
