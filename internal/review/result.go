package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Result is all that a command has found, in a fixed order.
type Result struct {
	Findings []Finding // those that fail come first, then by severity
	// Topics is every topic that is created or destroyed, or whose effective values change.
	Topics []Topic
	// Notes says what could not be checked.
	Notes []string

	declared map[andyx.Path]Resource
}

// Topic is what one topic inherits before and after. A chain is nil for a topic that does not exist then.
type Topic struct {
	Path          andyx.Path
	Before, After andyx.Chain
	// AfterUnknown says that After holds today's value for something that is not known until apply.
	AfterUnknown bool
}

// Declared finds the resource that declares an object.
func (r *Result) Declared(p andyx.Path) (Resource, bool) {
	resource, ok := r.declared[p]
	return resource, ok
}

// Fails reports whether any finding fails.
func (r *Result) Fails() bool { return len(r.Findings) > 0 && r.Findings[0].Fails }

// ReviewPlans checks the changes of whole plans together, as if all were applied. Any failed read fails it.
// checkIDs also looks for the policy's ids, which needs a Node that holds more than the plans do.
func (r *Reviewer) ReviewPlans(ctx context.Context, changes []*Change, checkIDs bool) (*Result, error) {
	if err := r.checkSameNode(ctx, changes); err != nil {
		return nil, err
	}
	result, err := r.checkAll(ctx, changes)
	if err == nil && checkIDs {
		var findings []Finding
		findings, err = r.checkPolicyIDs(ctx)
		result.Findings = append(result.Findings, findings...)
	}
	if err != nil {
		return nil, err
	}
	result.sort()
	return result, nil
}

// checkSameNode refuses a plan that changes a level which the node lacks: nothing on this node would seem affected.
func (r *Reviewer) checkSameNode(ctx context.Context, changes []*Change) error {
	for _, c := range changes {
		if c.Action != Update || !c.Kind.IsLevel() {
			continue
		}
		if _, err := r.Node.Get(ctx, c.From); errors.Is(err, andyx.ErrMissing) {
			return fmt.Errorf("%s updates %s, which this node does not have; check that ANDYX_ENDPOINT is the node that the plan "+
				"was made for, or plan again", c.where(), c.From)
		}
	}
	return nil
}

func (r *Reviewer) checkAll(ctx context.Context, changes []*Change) (*Result, error) {
	result := &Result{declared: map[andyx.Path]Resource{}}
	r.destroyed, r.created = map[andyx.Path]*Change{}, map[siblings][]*Change{}
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b *Change) int { return cmp.Compare(a.Kind, b.Kind) })
	for _, c := range changes {
		if err := r.Add(ctx, c); err != nil {
			return nil, err
		}
		if c.Token == nil && !c.unmanaged {
			result.declared[c.From], result.declared[c.To] = c.Resource, c.Resource
		}
		if c.destroys() {
			r.destroyed[c.From] = c
		} else if c.creates() {
			r.created[c.siblings()] = append(r.created[c.siblings()], c)
		}
	}
	var err error
	result.Findings, err = flatMap(ctx, changes, r.checkStrictly)
	if err == nil {
		result.Topics, err = r.changedTopics(ctx, changes)
	}
	return result, err
}

func (r *Result) sort() {
	rank := func(f Finding) int { // failing, then neither, then accepted
		return slices.Index([]bool{f.Fails, !f.Accepted, true}, true)
	}
	order := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Rule.compare(b.Rule), a.Path.Compare(b.Path), cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
	}
	slices.SortStableFunc(r.Findings, order)
	// Many changes can give one and the same finding, such as peer-offline.
	r.Findings = slices.CompactFunc(r.Findings, func(a, b Finding) bool {
		return order(a, b) == 0 && a.TokenKey == b.TokenKey && (a.Resource == b.Resource || a.Rule == peerOffline)
	})
}

func (r *Reviewer) changedTopics(ctx context.Context, changes []*Change) ([]Topic, error) {
	topics := map[andyx.Path]Topic{}
	describe := func(component andyx.Path) (Topic, error) {
		before, err := r.chainBefore(ctx, component)
		return Topic{Before: before, After: r.chainAfter(before), AfterUnknown: slices.ContainsFunc(component.Lineage(), func(level andyx.Path) bool {
			c, ok := r.planned.Load(level)
			return ok && len(c.Unknown) > 0
		})}, err
	}
	for _, c := range changes {
		if !c.Kind.IsLevel() || !known(c.To) || !c.writes() {
			continue
		}
		components, err := r.descendants(ctx, c.To, andyx.Component)
		if err != nil {
			return nil, err
		}
		changed, err := flatMap(ctx, components, func(ctx context.Context, component andyx.Path) (found []Topic, _ error) {
			topic, err := describe(component)
			if err != nil || !topic.AfterUnknown && reflect.DeepEqual(topic.Before.Effective(), topic.After.Effective()) {
				return nil, err
			}
			paths, err := r.children(ctx, component)
			for _, topic.Path = range paths {
				found = append(found, topic)
			}
			return found, err
		})
		if err != nil {
			return nil, err
		}
		for _, topic := range changed {
			topics[topic.Path] = topic
		}
	}
	for _, c := range changes {
		for _, p := range []andyx.Path{c.From, c.To} {
			if c.Kind != andyx.Topic || !known(p) || !c.destroys() && !c.creates() && (r.drift == nil || r.drift.has(c)) {
				continue
			}
			topic, err := describe(p.Parent())
			if err != nil {
				return nil, err
			}
			if topic.Path = p; r.IsNew(p) {
				topic.Before = nil
			} else if _, kept := r.planned.Load(p); !kept {
				topic.After = nil
			}
			topics[p] = topic
		}
	}
	return slices.SortedFunc(maps.Values(topics), func(a, b Topic) int { return a.Path.Compare(b.Path) }), nil
}
