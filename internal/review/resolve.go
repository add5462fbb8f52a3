package review

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
)

// resolve reads what the node holds of each change's own object, and adds the changes to those that are known.
// They must be sorted by kind. Changes that write nothing cost no request.
func (r *reader) resolve(ctx context.Context, changes []*Change) error {
	for _, c := range changes {
		c.onNode = onNode{target: c.To, before: c.Prior, after: c.Prior}
		if c.Action == Update || c.Action == Replace {
			c.after = c.Patch.Apply(c.Prior)
		}
	}
	if slices.ContainsFunc(changes, (*Change).writes) {
		if err := r.readVersion(ctx); err != nil {
			return err
		}
	}
	for _, sameKind := range group.By(changes, func(c *Change) andyx.Kind { return c.Kind }) {
		if err := r.resolveCreates(ctx, sameKind); err != nil {
			return err
		}
		for _, c := range sameKind {
			if err := r.resolveExistingLevel(ctx, c); err != nil {
				return err
			}
			r.add(c)
		}
	}
	return nil
}

// resolveCreates finds out from the parents' lists which names are taken, so that a thousand new topics cost one request.
func (r *reader) resolveCreates(ctx context.Context, changes []*Change) error {
	var creating []*Change
	var lists []list
	for _, c := range changes {
		if !c.creates() {
			continue
		}
		c.isNew, c.before, c.after = true, andyx.Defaults(c.Kind), c.Patch.Apply(andyx.Defaults(c.Kind))
		creating, lists = append(creating, c), append(lists, listOf(c.To))
	}
	if err := r.readLists(ctx, lists); err != nil {
		return err
	}

	siblings := map[andyx.Path]string{} // by the id with the name in lower case
	for _, l := range group.Distinct(lists) {
		for _, sibling := range r.listed(l) {
			siblings[inLowerCase(sibling)] = sibling.Name()
		}
	}
	var taken []andyx.Path
	for _, c := range creating {
		if r.isListed(c.To) {
			c.isNew, taken = false, append(taken, c.To)
		} else {
			c.caseTwin = siblings[inLowerCase(c.To)]
		}
	}
	if err := r.readObjects(ctx, taken); err != nil {
		return err
	}
	for _, c := range creating {
		if !c.isNew {
			c.before = r.stored[c.To].Settings
			c.after = c.Patch.Apply(c.before)
		}
	}
	return nil
}

// resolveExistingLevel compares an update or a replacement with the node, which may have moved on from the state.
func (r *reader) resolveExistingLevel(ctx context.Context, c *Change) error {
	if !c.Kind.IsLevel() || !c.writes() || c.Action == Create || c.Action == Delete || c.creates() {
		return nil
	}
	// An unknown id can turn out to be the same, and a node that keeps what is deleted then serves the old topics.
	c.target = c.From
	err := r.readObjects(ctx, []andyx.Path{c.From})
	if c.replacesInPlace() && errors.Is(err, andyx.ErrDamaged) { // that is the way out, where the node deletes
		return nil
	}
	if err != nil {
		return err
	}
	c.before = r.stored[c.From].Settings
	if c.Action == Update {
		c.after, c.conflicts = andyx.Merge(c.Kind, c.Prior, c.after, c.before)
	} else {
		c.after = c.Patch.Apply(c.before)
	}
	return nil
}
