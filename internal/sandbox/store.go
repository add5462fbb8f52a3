package sandbox

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// object is a tenant, product, component, topic, producer or subscription.
type object struct {
	kind   Kind
	parent *object
	identity
	audit

	description  *string
	settings     json.RawMessage // nil on a damaged object
	inactive     bool            // of a tenant
	instanceType string          // of a producer
	delivery     delivery        // of a subscription
	connected    bool            // of a producer or subscription

	listedTwice bool
	visibleFrom time.Time

	byName   map[ref]*object
	children []*object // in order of creation, as the node lists them
	policies []*policy
	tokens   []*token
}

type identity struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// ref names an object: among its siblings by name, or on the whole node by id.
type ref struct {
	kind Kind
	name string
}

func (o *object) ref() ref {
	id := o.Name
	for p := o.parent; p.parent != nil; p = p.parent {
		id = p.Name + "/" + id
	}
	return ref{o.kind, id}
}

func (o *object) visible() bool { return !time.Now().Before(o.visibleFrom) }

// walk visits o and everything below it.
func (o *object) walk(visit func(*object)) {
	visit(o)
	for _, child := range o.children {
		child.walk(visit)
	}
}

// store is the node's database. The node's mutex guards it.
type store struct {
	root   *object // the tenants' parent
	tokens map[string]*token
	// deleted outlives the objects, so that an accepted delete still shows once it has taken effect.
	deleted map[ref]bool
	// unsaved holds the expired tokens that clients have presented since the last write.
	unsaved map[*token]bool
	// failedInserts holds the creates that were answered with 500 and not stored. The next write stores them.
	failedInserts []*object

	lastObjectID map[Kind]int64
	lastPolicyID map[Kind]int64
}

func newStore() *store {
	return &store{
		root:         &object{},
		tokens:       map[string]*token{},
		deleted:      map[ref]bool{},
		unsaved:      map[*token]bool{},
		lastObjectID: map[Kind]int64{},
		lastPolicyID: map[Kind]int64{},
	}
}

// find follows names down from the root towards kind. When one is missing, it returns nil and that name's index.
func (s *store) find(kind Kind, names []string, visibleOnly bool) (*object, int) {
	o := s.root
	for i, name := range names {
		o = o.byName[ref{lineages[kind][i], name}]
		if o == nil || visibleOnly && !o.visible() {
			return nil, i
		}
	}
	return o, 0
}

func (s *store) insert(parent, o *object) *object {
	s.lastObjectID[o.kind]++
	o.ID, o.parent, o.audit = s.lastObjectID[o.kind], parent, newAudit(wordings[o.kind].creator)
	if parent.byName == nil {
		parent.byName = map[ref]*object{}
	}
	parent.byName[ref{o.kind, o.Name}] = o
	parent.children = append(parent.children, o)
	delete(s.deleted, o.ref())
	return o
}

// remove drops o and everything below it. It leaves alone a newer object of the same name.
func (s *store) remove(o *object) {
	key := ref{o.kind, o.Name}
	if o.parent.byName[key] != o {
		return
	}
	delete(o.parent.byName, key)
	o.parent.children = slices.DeleteFunc(o.parent.children, func(child *object) bool { return child == o })
	o.walk(func(gone *object) {
		for _, t := range gone.tokens {
			delete(s.tokens, t.Key)
		}
	})
}

func joinID(names []string) string { return strings.Join(names, "/") }
