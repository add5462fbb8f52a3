package sandbox

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

type handler func(*Node, *call) *answer

type route struct {
	method  string
	pattern []string // a segment is a literal, nameSegment or itemSegment
	kind    Kind
	public  bool
	handle  handler
}

const (
	nameSegment = "{name}"
	itemSegment = "{item}"
)

var routes = buildRoutes()

func buildRoutes() []route {
	const get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete
	var all []route
	add := func(kind Kind, method, path string, handle handler) {
		all = append(all, route{
			method: method, pattern: strings.Split("api/v3"+path, "/"), kind: kind, handle: handle,
			public: path == "/node/version",
		})
	}
	add("", get, "/node/version", (*Node).getVersion)
	add("", get, "/node/users/role", (*Node).getRole)
	add("", get, "/clusters", (*Node).getCluster)
	add("", get, "/clusters/nodes/current", (*Node).getCurrentNode)
	add("", get, "/activities/producers", (*Node).listProducerActivities)
	add("", get, "/activities/subscriptions", (*Node).listSubscriptionActivities)

	for kind, lineage := range lineages {
		var self string
		for _, level := range lineage {
			self += "/" + string(level) + "s/" + nameSegment
		}
		add(kind, get, strings.TrimSuffix(self, "/"+nameSegment), (*Node).listObjects)
		add(kind, get, self, (*Node).getObject)
		add(kind, post, self, (*Node).createObject)
		if kind == Tenant || kind == Product {
			add(kind, del, self+"/delete", (*Node).deleteObject)
		} else {
			add(kind, del, self, (*Node).deleteObject)
		}
		if !kind.hasSettings() {
			continue
		}

		add(kind, get, self+"/settings", (*Node).getSettings)
		add(kind, put, self+"/settings", (*Node).putSettings)
		if kind == Tenant {
			add(kind, put, self+"/activate", setActive(true))
			add(kind, put, self+"/deactivate", setActive(false))
		} else {
			add(kind, put, self, (*Node).putDescription)
		}
		if kind == Topic {
			continue
		}

		add(kind, get, self+"/retentions", (*Node).listPolicies)
		add(kind, post, self+"/retentions", (*Node).createPolicy)
		add(kind, put, self+"/retentions/"+itemSegment, (*Node).updatePolicy)
		add(kind, del, self+"/retentions/"+itemSegment, (*Node).deletePolicy)
		add(kind, get, self+"/tokens", (*Node).listTokens)
		add(kind, post, self+"/tokens", (*Node).createToken)
		add(kind, get, self+"/tokens/"+itemSegment, (*Node).getToken)
		add(kind, put, self+"/tokens/"+itemSegment+"/revoke", (*Node).revokeToken)
	}
	return all
}

// findRoute stands in for http.ServeMux, which would decode %2F and answer dot segments with a redirect.
func (c *call) findRoute() *answer {
	segments := splitPath(c.Path)
	refusal := empty(http.StatusNotFound)
	for _, r := range routes {
		if !r.matches(segments) {
			continue
		}
		if r.method != c.Method {
			refusal.status = http.StatusMethodNotAllowed
			refusal.header.Add("Allow", r.method)
			continue
		}
		c.route = r
		for i, segment := range segments {
			switch r.pattern[i] {
			case nameSegment:
				c.names = append(c.names, segment)
			case itemSegment:
				c.item = segment
			}
		}
		return nil
	}
	return refusal
}

func (r route) matches(segments []string) bool {
	if len(segments) != len(r.pattern) {
		return false
	}
	for i, want := range r.pattern {
		variable := want == nameSegment || want == itemSegment
		if segments[i] == "" || !variable && !strings.EqualFold(want, segments[i]) {
			return false
		}
	}
	return true
}

var escapedSlash = regexp.MustCompile(`%(2[Ff])`)

// splitPath reads a path as Kestrel does: it decodes everything but %2F, and only then resolves dot segments.
func splitPath(escaped string) []string {
	decoded, err := url.PathUnescape(escapedSlash.ReplaceAllString(escaped, "%25$1"))
	if err != nil {
		return nil
	}
	var segments []string
	for segment := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(decoded, "/"), "/"), "/") {
		switch segment {
		case ".":
		case "..":
			segments = segments[:max(len(segments)-1, 0)]
		default:
			segments = append(segments, segment)
		}
	}
	return segments
}

// escapedPath is the path as it was sent. EscapedPath alone loses %2F when the client left another byte unescaped.
func escapedPath(u *url.URL) string {
	if u.RawPath != "" {
		return u.RawPath
	}
	return u.EscapedPath()
}
