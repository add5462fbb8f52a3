package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// facts is what was read of the node as it was before the run, with the known changes laid over it.
type facts struct {
	*changeSet
	version andyx.Version
	limits  andyx.Limits
	cluster *andyx.NodeInfo
	// fingerprint is the node's. A gate needs it also where it does not read the cluster.
	fingerprint andyx.Fingerprint
	connections andyx.Connections // only if a client is marked as deleted

	stored       map[andyx.Path]andyx.Object // one that is missing has its defaults, and no Path
	lists        map[list]listing
	liveTokens   map[andyx.Path][]andyx.Token
	storedTokens map[andyx.TokenID]andyx.Token // one that is missing is zero
	// unknownIDs is the policy's blocks that name nothing.
	unknownIDs []policy.Block

	// missed is set by asking for something that was not read. The empty answer would pass for "no topics".
	missed error

	// offline says that the facts come from the plans' prior state. seen is then the objects that it holds.
	offline bool
	seen    map[andyx.Path]bool
}

// list names a parent's children of one kind.
type list struct {
	parent andyx.Path
	kind   andyx.Kind
}

// listing is the children, in order. A name that no URL reaches has no path, so it only sets unnamed.
type listing struct {
	paths   []andyx.Path
	unnamed bool
}

func listOf(p andyx.Path) list { return list{p.Parent(), p.Kind()} }

func lookUp[K comparable, V any](f *facts, read map[K]V, key K) V {
	value, ok := read[key]
	if !ok {
		f.miss(fmt.Sprint(key))
	}
	return value
}

func (f *facts) miss(what string) {
	if f.missed == nil {
		f.missed = fmt.Errorf("a rule needs %s, which was not read; this is a bug in terraform-provider-andyx, so please report it", what)
	}
}

func (f *facts) info() andyx.NodeInfo {
	if f.cluster == nil {
		f.miss("the cluster")
		return andyx.NodeInfo{}
	}
	return *f.cluster
}

func (f *facts) listed(l list) []andyx.Path { return lookUp(f, f.lists, l).paths }

// isListed reports whether the object's parent lists it.
func (f *facts) isListed(p andyx.Path) bool {
	_, found := slices.BinarySearchFunc(f.listed(listOf(p)), p, andyx.Path.Compare)
	return found
}

// children lists, in order, what a parent holds.
func (f *facts) children(parent andyx.Path) (children []andyx.Path) {
	for _, kind := range parent.Kind().Children() {
		children = append(children, f.listed(list{parent, kind})...)
	}
	if parent.Kind() == andyx.Topic {
		slices.SortFunc(children, andyx.Path.Compare)
	}
	return children
}

// topicsIn lists, in order, the topics at or below an object.
func (f *facts) topicsIn(top andyx.Path) (topics []andyx.Path) {
	switch top.Kind() {
	case andyx.Topic:
		return []andyx.Path{top}
	case andyx.Component:
		return f.listed(list{top, andyx.Topic})
	}
	for _, child := range f.children(top) {
		topics = append(topics, f.topicsIn(child)...)
	}
	return topics
}

// hasUnlisted reports whether a level may hold topics that its list does not lead to. Offline, any that exists may.
func (f *facts) hasUnlisted(level andyx.Path) bool {
	return f.offline && !f.created[level] || lookUp(f, f.lists, list{level, level.Kind() + 1}).unnamed
}

// lineage is the levels at and above an object.
func (f *facts) lineage(p andyx.Path) (lineage harm.Lineage) {
	for _, path := range p.Level().Lineage() {
		lineage = append(lineage, f.level(path))
	}
	return lineage
}

func (f *facts) level(path andyx.Path) harm.Level {
	if level, changes := f.levels[path]; changes {
		return level
	}
	stored := lookUp(f, f.stored, path)
	level := harm.Level{Path: path, Before: stored.Settings}
	// A missing level may be created by a change that is not known yet. It, and one that is not seen, can have any settings.
	level.New, level.Unseen = !f.offline && !stored.Path.IsObject(), f.offline && !f.seen[path] && !f.created[path]
	if level.New || level.Unseen {
		level.Changes = []*harm.Change{{After: level.Before, Unknown: inheritedSettings(path.Kind())}}
	}
	return level
}

// inheritors lists, in order, a level and those below it, the new ones too.
func (f *facts) inheritors(level andyx.Path) []finding.Inheritor {
	own := finding.Inheritor{Lineage: f.lineage(level), Unlisted: f.hasUnlisted(level)}
	if level.Kind() == andyx.Component {
		own.Topics = f.topicsIn(level)
		return []finding.Inheritor{own}
	}
	all := []finding.Inheritor{own}
	children := append(f.children(level), f.newIn[level]...)
	slices.SortFunc(children, andyx.Path.Compare)
	for _, child := range children {
		all = append(all, f.inheritors(child)...)
	}
	return all
}

// checkListed refuses lists that lack an object which a plan holds: what else they lack would seem unaffected.
func (f *facts) checkListed(changes []*Change) error {
	for _, c := range changes {
		for _, path := range c.From.Lineage() {
			if _, read := f.lists[listOf(path)]; read && !f.isListed(path) && !f.created[path] {
				holder := "the state"
				if c.Address != "" {
					holder = c.Where()
				}
				return fmt.Errorf("%s holds %s, but this node does not list %s; check that ANDYX_ENDPOINT is the node that the plan "+
					"was made for, and that no gateway answers in its place, or plan again", holder, c.From, path)
			}
		}
	}
	return nil
}
