package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"time"
)

// deleteDelay is how long a delete takes on a Documented node.
const deleteDelay = 100 * time.Millisecond

var (
	instanceTypes     = enum{"Single", "Multiple"}
	subscriptionTypes = enum{"Unique", "Failover", "Shared"}
	subscriptionModes = enum{"Resilient", "NonResilient"}
	initialPositions  = enum{"Earliest", "Latest"}
)

// resolve finds the object that names lead to, or answers with the first level that is missing.
func (n *Node) resolve(c *call, names []string) (*object, *answer) {
	o, i := n.store.find(c.kind, names, !c.isWrite())
	if o == nil {
		return nil, wordings[lineages[c.kind][i]].missing.about(names[:i+1])
	}
	return o, nil
}

// resolveToChange is resolve for a write to the object itself, where a missing product is a 400.
func (n *Node) resolveToChange(c *call) (*object, *answer) {
	if o, i := n.store.find(c.kind, c.names, false); o == nil && c.kind == Product && i == len(c.names)-1 {
		return nil, c.say(productMissingOnWrite)
	}
	return n.resolve(c, c.names)
}

func (n *Node) listObjects(c *call) *answer {
	parent, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return refusal
	}
	var listed []*object
	for _, o := range parent.children {
		if o.kind != c.kind || !o.visible() {
			continue
		}
		listed = append(listed, o)
		if o.listedTwice {
			listed = append(listed, o)
		}
	}
	return showList(c.kind, listed)
}

func (n *Node) getObject(c *call) *answer {
	o, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return refusal
	}
	return show(o)
}

func (n *Node) createObject(c *call) *answer {
	o, refusal := n.decodeObject(c)
	if refusal != nil {
		return refusal
	}
	parent, refusal := n.resolve(c, c.names[:len(c.names)-1])
	if refusal != nil {
		return refusal
	}
	if parent.byName[ref{o.kind, o.Name}] != nil {
		return c.say(c.words().exists)
	}

	if c.failsInsert {
		o.parent = parent
		n.store.failedInserts = append(n.store.failedInserts, o)
		return empty(http.StatusInternalServerError)
	}
	if c.punished || c.fault.Damage {
		// Being listed twice is the only damage that shows on a kind without settings.
		o.settings, o.listedTwice = nil, c.listTwice || !o.kind.hasSettings()
	}
	o.visibleFrom = time.Now().Add(c.fault.Invisible)
	n.store.insert(parent, o)

	if reason := nameHarm(c.kind, c.names); reason != "" {
		n.noteHarm(fmt.Sprintf("harmful name: %s %q: %s", c.kind, joinID(c.names), reason))
		if !n.documented {
			return empty(http.StatusInternalServerError)
		}
	}
	return c.say(c.words().created)
}

func (n *Node) decodeObject(c *call) (*object, *answer) {
	o := &object{kind: c.kind, identity: identity{Name: c.names[len(c.names)-1]}, description: c.description()}
	var refusal *answer
	switch c.kind {
	case Producer:
		refusal = instanceTypes.fromQuery(c, "instanceType", &o.instanceType)
	case Subscription:
		refusal = cmp.Or(
			subscriptionTypes.fromQuery(c, "subscriptionType", &o.delivery.Type),
			subscriptionModes.fromQuery(c, "subscriptionMode", &o.delivery.Mode),
			initialPositions.fromQuery(c, "initialPosition", &o.delivery.InitialPosition),
		)
	default:
		o.settings, refusal = n.decodeSettings(c)
	}
	return o, refusal
}

func (n *Node) putDescription(c *call) *answer {
	o, refusal := n.resolveToChange(c)
	if refusal != nil {
		return refusal
	}
	if c.kind != Component || n.documented {
		o.description = c.description()
		o.touch()
	}
	if c.kind == Product {
		return show(o)
	}
	return c.say(c.words().updated)
}

func setActive(active bool) handler {
	return func(n *Node, c *call) *answer {
		o, refusal := n.resolveToChange(c)
		if refusal != nil {
			return refusal
		}
		if o.inactive == active {
			o.inactive = !active
			o.touch()
		}
		return show(o)
	}
}

func (n *Node) deleteObject(c *call) *answer {
	o, refusal := n.resolveToChange(c)
	if refusal != nil {
		return refusal
	}
	// The levels above a topic keep the mark in their settings, so it does not touch their own record.
	if c.kind.depth() >= Topic.depth() {
		o.touch()
	} else if o.settings == nil && !n.documented {
		return c.say(c.words().damagedDelete)
	}
	n.store.deleted[o.ref()] = true

	if n.documented {
		time.AfterFunc(deleteDelay, func() {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.store.remove(o)
		})
	}
	return c.say(c.words().deleted)
}
