package sandbox

import (
	"fmt"
	"slices"
	"strings"
)

// The controls are methods and never routes, so that nothing on the wire tells the sandbox from a node.
// An id is "tenant/product/component/topic/name", as far down as its kind goes.

// Remove makes an object and all below it vanish, as after a restore from backup.
func (n *Node) Remove(kind Kind, id string) error {
	return n.change(kind, id, func(o *object) {
		o.walk(func(gone *object) { delete(n.store.deleted, gone.ref()) })
		n.store.remove(o)
	})
}

// Damage takes away an object's settings, so that its /settings answers 204.
func (n *Node) Damage(kind Kind, id string) error {
	if !kind.hasSettings() {
		return fmt.Errorf("a %s has no settings to lose", kind)
	}
	return n.change(kind, id, func(o *object) { o.settings = nil })
}

// Duplicate makes an object be listed twice.
func (n *Node) Duplicate(kind Kind, id string) error {
	return n.change(kind, id, func(o *object) { o.listedTwice = true })
}

// Connect creates an object at once, as a connecting client would, unless it exists. The name is taken raw, so it may
// hold a real "/". A tenant's parentID is "".
func (n *Node) Connect(kind Kind, parentID, name string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	parent := n.store.root
	if kind != Tenant || parentID != "" {
		if kind.depth() < 2 {
			return fmt.Errorf("%q cannot hold a %s", parentID, kind)
		}
		var err error
		parent, err = n.byID(lineages[kind][kind.depth()-2], parentID)
		if err != nil {
			return err
		}
	}
	if parent.byName[ref{kind, name}] == nil {
		n.store.insert(parent, n.defaultObject(kind, name))
		n.saveChanges(len(n.store.failedInserts))
	}
	return nil
}

// Deleted reports whether a DELETE for an object was accepted. It stays true once the delete has taken effect, until
// the name is used again.
func (n *Node) Deleted(kind Kind, id string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.store.deleted[ref{kind, id}]
}

// PresentExpired acts as if a client presented this token after its expiry, whatever the date is. The token then
// reads as inactive, and revoking it answers 500 until the next successful write.
func (n *Node) PresentExpired(key string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	t := n.store.tokens[strings.ToLower(key)]
	if t == nil {
		return fmt.Errorf("there is no token %q", key)
	}
	t.IsActive = false
	n.store.unsaved[t] = true
	return nil
}

// MisfileToken lists a token under another owner of the same kind, or with "" under none, as a peer does whose
// numeric ids differ from those of the node that issued it.
func (n *Node) MisfileToken(key, ownerID string) (err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	t := n.store.tokens[strings.ToLower(key)]
	if t == nil {
		return fmt.Errorf("there is no token %q", key)
	}
	owner := &object{kind: t.owner.kind}
	if ownerID != "" {
		owner, err = n.byID(t.owner.kind, ownerID)
	}
	if err == nil {
		t.owner.tokens = slices.DeleteFunc(t.owner.tokens, func(listed *token) bool { return listed == t })
		t.owner, owner.tokens = owner, append(owner.tokens, t)
	}
	return err
}

// Restart drops what the node holds only in memory, which makes it safe to write again after an empty 500.
func (n *Node) Restart() {
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.store.unsaved)
	n.store.failedInserts = nil
}

// Harm lists the overlapping writes, the writes after a failed insert and the harmful names seen so far. It leaves
// out what a control or a Fault did.
func (n *Node) Harm() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.harm)
}

// Request is a request that the node received. Path is escaped and has no query.
type Request struct{ Method, Path string }

// Requests lists the requests since the last ResetRequests, in order of arrival.
func (n *Node) Requests() []Request {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.requests)
}

// ResetRequests empties the list that Requests returns.
func (n *Node) ResetRequests() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.requests = nil
}

func (n *Node) change(kind Kind, id string, apply func(*object)) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	o, err := n.byID(kind, id)
	if err == nil {
		apply(o)
	}
	return err
}

func (n *Node) byID(kind Kind, id string) (*object, error) {
	// The last name keeps any further slashes: a client can put one in a producer's.
	o, _ := n.store.find(kind, strings.SplitN(id, "/", kind.depth()), false)
	if o == nil || o == n.store.root || o.kind != kind {
		return nil, fmt.Errorf("there is no %s %q", kind, id)
	}
	return o, nil
}
