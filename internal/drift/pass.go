package drift

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/tfstate"
)

// pass is all that a check gets: the states beside what was read of the node.
type pass struct {
	Options
	*Declared
	found   *andyx.Snapshot
	info    andyx.NodeInfo
	version andyx.Version

	objects     []object          // the declared ones in scope or above a scope, and the levels that are compared with the defaults
	connections andyx.Connections // only if a client is marked as deleted
	managed     map[andyx.Path]finding.Resource
	levels      map[andyx.Path]harm.Level // the declared ones: Before is the state, and a change is the node

	tokens         []tfstate.Stored[tfstate.Token] // the declared ones in scope or above a scope, but none that is deposed
	tokenResources map[string]finding.Resource     // by key, also of a previous token
	nodeTokens     map[andyx.TokenID]andyx.Token   // with all their details, where a check needs those
	misfiled       int                             // how many declared tokens are live, and not listed by their owner
	liveTokens     map[andyx.Path][]andyx.Token    // of the levels whose authorization was turned on

	unknownIDs []policy.Block
	topicsIn   func(andyx.Path) []andyx.Path // gives the same slice each time
}

// object is a declared object, beside the node's.
type object struct {
	finding.Resource
	source   source
	path     andyx.Path
	declared *andyx.Object
	actual   *andyx.Settings // the declared ones, where the node's are not known
}

// source says where an object's declared settings come from.
type source int

const (
	resource        source = iota
	deposedResource        // create_before_destroy has replaced it, and its destroy has not happened yet
	defaults               // no state holds the level
)

func (o object) subject() finding.Subject { return finding.Object(o.Resource, o.path) }

func (o object) changes() andyx.Changes {
	return andyx.Diff(o.path.Kind(), o.declared.Settings, *o.actual)
}

func (o object) touches(a finding.Aspect) bool {
	return o.path.Kind().IsLevel() && len(o.changes().Among(a.Settings())) > 0
}

func (o object) level() harm.Level {
	level := harm.Level{Path: o.path, Before: o.declared.Settings}
	if len(o.changes()) > 0 {
		level.Changes = []*harm.Change{{After: *o.actual}}
	}
	return level
}

// has reports whether the node has a declared object. A quick run takes a topic's word for what is in it.
func (p *pass) has(path andyx.Path) bool {
	return p.found.Has(path) || p.Quick && path.Kind().IsLeaf() && p.found.Has(path.Parent())
}

// onNode is a level's settings as far as the node has them. A damaged level still has its retention.
func (p *pass) onNode(level andyx.Path) andyx.Settings {
	if o, whole := p.found.Objects[level]; whole {
		return o.Settings
	}
	if o, damaged := p.found.Partial[level]; damaged {
		return o.Settings
	}
	return andyx.Defaults(level.Kind())
}

// lineage is the levels at and above an object.
func (p *pass) lineage(path andyx.Path) (lineage harm.Lineage) {
	for _, above := range path.Level().Lineage() {
		level, declared := p.levels[above]
		if !declared {
			level = harm.Level{Path: above, Before: p.onNode(above)}
		}
		lineage = append(lineage, level)
	}
	return lineage
}

// inheritors lists a level and those below it. It takes the level itself, because two states can declare one id.
func (p *pass) inheritors(top harm.Level) (all []finding.Inheritor) {
	for _, path := range p.found.Below(top.Path) {
		if !path.Kind().IsLevel() {
			continue
		}
		in := finding.Inheritor{Lineage: p.lineage(path)}
		in.Lineage[top.Path.Kind().Depth()-1] = top
		if path.Kind() == andyx.Component {
			in.Topics = p.topicsIn(path)
		}
		all = append(all, in)
	}
	return all
}

// aboutToken makes a finding about a token. It affects the topics that need a token of its level, so their owners are asked.
func (p *pass) aboutToken(r finding.Resource, id andyx.TokenID, predicate string, detail ...string) finding.Finding {
	f := finding.New(finding.TokenOf(r, id), id.String()+" "+predicate, detail...)
	if p.found.Objects[id.Scope].Authorization {
		f.Topics = p.topicsIn(id.Scope)
	}
	return f
}

// lasting marks findings that are about how the node is, and not about a change.
func lasting(findings []finding.Finding) []finding.Finding {
	for i := range findings {
		findings[i].Lasting = true
	}
	return findings
}
