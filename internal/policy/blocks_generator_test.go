package policy_test

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

// The objects that every estate has. t/p/e has no topic.
var (
	levels  = []string{"t", "t/p", "t/p/c", "t/p/d", "t/p/e", "t/q", "t/q/c"}
	others  = []string{"t/p/c/x", "t/p/c/x/s", "t/p/c/y", "t/p/d/x", "t/q/c/x"}
	unbuilt = []string{"t/p/n", "t/p/c/zürich", "t/q/c/x/n", "t/q/c/x/zürich"}
)

// estate is a node before a plan.
type estate struct {
	objects   Objects
	version   andyx.Version
	peer      string // "", "up" or "down"
	elsewhere bool
}

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "choice") }

func drawWords(t *rapid.T, id string) string {
	if !At(id).Kind().IsLevel() {
		return ""
	}
	words := pick(t, "", "", "soft=1d", "soft=2d hard=9d", "soft=5d", "hard=1d", "hard=2d", "hard=9d", "hard=30d", "hard=90d") + pick(t, "", " auth")
	if id == "t" {
		words += pick(t, "", "", "", " inactive", " encrypted")
	}
	return words
}

func drawEstate(t *rapid.T) estate {
	n := estate{objects: Objects{}, version: pick[andyx.Version](t, "v3.0.0", "v3.0.0", "v3.1.0"), peer: pick(t, "", "", "up", "down")}
	for _, id := range slices.Concat(levels, others) {
		n.objects[id] = drawWords(t, id)
	}
	return n
}

func tokenOf(level string) andyx.Token { return Token(level, slices.Index(levels, level), 30*Day) }

func (n estate) node() *Node {
	node := n.objects.Node()
	for _, level := range levels {
		node.Holding(tokenOf(level))
	}
	node.NodeVersion, node.NodeInfo.Fingerprint = n.version, "0123456789ab"
	if n.elsewhere {
		node.NodeInfo.Fingerprint = "ba9876543210"
	}
	if n.peer != "" {
		node.NodeInfo.Peers = []string{"second"}
	}
	if n.peer == "down" {
		node.NodeInfo.OfflinePeers = node.NodeInfo.Peers
	}
	return node
}

// edit is what a plan does to one object or token.
type edit struct {
	action, id, words string
	unknown           andyx.Setting
	days              int
	roles             []andyx.Role
	// undoes says that this edit was applied before, and then undone by hand.
	undoes bool
	// changed is the settings in which it differs from the node. It is set once the plan is made.
	changed []andyx.Setting
}

type plan []*edit

func drawEdit(t *rapid.T) *edit {
	e := &edit{action: pick(t, "update", "update", "update", "update", "unknown", "create", "adopt", "destroy", "destroy", "rename", "issue", "revoke")}
	switch e.id = pick(t, levels...); e.action {
	case "create":
		e.id = pick(t, unbuilt...)
	case "destroy", "rename":
		e.id = pick(t, slices.Concat(others, levels[2:])...)
	}
	e.redraw(t)
	return e
}

// redraw gives the edit other values.
func (e *edit) redraw(t *rapid.T) {
	e.words, e.unknown = drawWords(t, e.id), pick(t, andyx.SettingRetention, andyx.SettingAuthorization)
	e.days, e.roles = pick(t, 10, 30, 90), pick(t, andyx.Roles[:1], andyx.Roles[1:], andyx.Roles)
}

func drawPlan(t *rapid.T) (edits plan) {
	for range rapid.IntRange(1, 4).Draw(t, "edits") {
		edits = edits.with(drawEdit(t))
	}
	return edits
}

func (e *edit) address() string {
	if e.action == "issue" || e.action == "revoke" {
		return e.action + "." + e.id
	}
	return "object." + e.id
}

func (p plan) with(e *edit) plan {
	return append(slices.DeleteFunc(slices.Clone(p), func(other *edit) bool { return other.address() == e.address() }), e)
}

func (p plan) at(address string) *edit {
	if i := slices.IndexFunc(p, func(e *edit) bool { return e.address() == address }); i >= 0 {
		return p[i]
	}
	return &edit{}
}

// vary makes a second plan that is close to the first, because blocks seldom pass an unrelated one.
func (p plan) vary(t *rapid.T) (next plan) {
	for _, original := range p {
		e := *original
		switch pick(t, "keep", "redraw", "redraw", "undo", "move", "drop") {
		case "redraw":
			e.redraw(t)
		case "undo":
			e.undoes = e.action == "update" || e.action == "issue"
		case "move":
			if slices.Contains(levels, e.id) && e.id != "t" && e.action != "rename" && e.action != "destroy" {
				e.id = pick(t, levels[1:]...)
			}
		case "drop":
			continue
		}
		next = next.with(&e)
	}
	for range rapid.IntRange(0, 2).Draw(t, "more edits") {
		next = next.with(drawEdit(t))
	}
	return next
}

func (p plan) undoes(id string, aspect finding.Aspect) bool {
	e := p.at("object." + id)
	return e.undoes && slices.ContainsFunc(e.changed, func(s andyx.Setting) bool { return s.Among(aspect.Settings()) })
}

// writes names what the edit sends to the node.
func (e *edit) writes() (what []string) {
	switch e.action {
	case "issue", "revoke":
		return []string{"a token"}
	case "update", "unknown":
	default:
		what = append(what, "an object")
	}
	for _, setting := range e.changed {
		what = append(what, string(setting))
	}
	return what
}

// on is the plan as review gets it.
func (p plan) on(n estate) []*review.Plan {
	made := &review.Plan{File: "plan"}
	for _, e := range p {
		resource := finding.Resource{Address: e.address(), File: made.File}
		if c := e.tokenChange(); c != nil {
			c.Resource, made.Tokens = resource, append(made.Tokens, c)
			if e.undoes {
				made.Lost = append(made.Lost, finding.TokenOf(resource, tokenOf(e.id).TokenID))
			}
			continue
		}
		c := e.change(n)
		c.Resource, made.Objects = resource, append(made.Objects, c)
		if e.undoes {
			c.Drift.Found = e.changed
		}
	}
	return []*review.Plan{made}
}

func (e *edit) tokenChange() *review.TokenChange {
	switch held := tokenOf(e.id); e.action {
	case "issue":
		return With(Issue(e.id, time.Duration(e.days)*Day), func(c *review.TokenChange) { c.Planned.Roles = e.roles })
	case "revoke":
		return &review.TokenChange{Action: review.Delete, Prior: tfstate.Token{TokenID: held.TokenID, Grant: held.Grant}}
	}
	return nil
}

func (e *edit) change(n estate) (c *review.Change) {
	before := SettingsOf(e.id, n.objects[e.id])
	switch e.action {
	case "destroy":
		c = With(Destroy(e.id), func(c *review.Change) { c.Prior = before })
	case "rename":
		c = With(Create(e.id+"2", ""), func(c *review.Change) { c.Action, c.From, c.Prior = review.Replace, At(e.id), before })
		before = SettingsOf(e.id, "")
	case "create", "adopt":
		c = With(Create(e.id, e.words), func(c *review.Change) { c.Adopts = review.Yes })
	case "unknown":
		c = Unknown(n.objects.Updates(Objects{e.id: n.objects[e.id]})[0], e.unknown)
	default:
		c = n.objects.Updates(Objects{e.id: e.words})[0]
	}
	e.changed = andyx.Diff(c.Kind, before, c.Patch.Apply(before)).Settings()
	for _, setting := range c.Kind.Settings() {
		if setting.Among(c.Unknown) {
			e.changed = append(e.changed, setting)
		}
	}
	return c
}

func (e *edit) String() string {
	return fmt.Sprintf("{%s %s %q, unknown %s, %dd %s, undoes %t}", e.action, e.id, e.words, e.unknown, e.days, e.roles, e.undoes)
}
