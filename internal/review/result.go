package review

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

// Result is all that review or drift has found.
type Result struct {
	Findings []Finding // those that fail come first, then by severity
	// Topics is every topic that is created or destroyed, or whose effective values change.
	Topics      []Topic
	Notes       []string          // what the command covered, and what it could not see
	Connections andyx.Connections // nil when they were not read
	Node        *andyx.NodeInfo
	Policy      *Policy
	Inputs      int       // how many plans or states
	Changes     []Planned // what the plans do
	// Compared says that an earlier run's result was asked for. Resolved is its findings that are gone.
	Compared bool
	Resolved []EarlierFinding

	wasRead  func(EarlierFinding) bool
	declared map[andyx.Path]Resource
	topics   map[andyx.Path]Topic // of the node that is being judged
}

// Topic is what one topic inherits before and after. A chain is nil for a topic that does not exist then.
type Topic struct {
	Path andyx.Path
	Resource
	Before, After andyx.Chain
	// AfterUnknown says that After holds today's value for something that is not known until apply.
	AfterUnknown bool
}

func newResult[Input any](policy *Policy, inputs []Input, notes []string) *Result {
	return &Result{
		Policy: policy, Inputs: len(inputs), Notes: append(notes, policy.notes()...),
		topics: map[andyx.Path]Topic{}, declared: map[andyx.Path]Resource{},
	}
}

func (r *Result) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// Declared finds the resource that declares an object.
func (r *Result) Declared(p andyx.Path) (Resource, bool) {
	resource, ok := r.declared[p]
	return resource, ok
}

// Fails reports whether any finding fails.
func (r *Result) Fails() bool { return len(r.Findings) > 0 && r.Findings[0].Fails }

// finish judges and adds one node's findings, and reads who is connected if any topic is concerned.
func (r *Result) finish(ctx context.Context, o Options, findings []Finding) (err error) {
	r.Policy.decideAll(findings, o.Now())
	findings = append(r.Findings, findings...)
	for p, topic := range r.topics {
		topic.Path, topic.Resource = p, r.declared[p]
		r.Topics = append(r.Topics, topic)
	}
	clear(r.topics)
	slices.SortStableFunc(r.Topics, func(a, b Topic) int { return cmp.Compare(a.Path.ID(), b.Path.ID()) })
	slices.SortStableFunc(findings, Finding.compare)
	r.Findings = slices.CompactFunc(findings, func(a, b Finding) bool {
		return a.compare(b) == 0 && a.TokenKey == b.TokenKey && (a.Resource == b.Resource || a.once)
	})
	if len(r.Topics) > 0 || slices.ContainsFunc(r.Findings, func(f Finding) bool { return len(f.Topics) > 0 }) {
		r.Connections, err = o.Node.Connections(ctx)
	}
	return err
}

// addInheriting adds the topics whose effective values change with the levels above them.
func (r *Result) addInheriting(ctx context.Context, t *tree) error {
	var levels []andyx.Path
	for p, d := range t.deltas.All {
		if p.Kind().IsLevel() && !d.created {
			levels = append(levels, p)
		}
	}
	for _, level := range andyx.Outermost(levels) {
		components, err := t.descendants(ctx, level, andyx.Component)
		if err != nil {
			return err
		}
		effects, err := parallel.Map(ctx, components, t.standing)
		if err != nil {
			return err
		}
		for _, e := range effects {
			topic := Topic{Before: e.Before, After: e.After, AfterUnknown: t.hasUnknown(e.Path)}
			if !topic.AfterUnknown && reflect.DeepEqual(e.Before.Effective(), e.After.Effective()) {
				continue
			}
			for _, p := range e.Topics {
				r.topics[p] = topic
			}
		}
	}
	return nil
}

func (r *Result) addTopic(ctx context.Context, t *tree, p andyx.Path, existed, exists bool) error {
	before, err := t.chainBefore(ctx, p)
	topic := Topic{AfterUnknown: t.hasUnknown(p.Parent())}
	if existed {
		topic.Before = before
	}
	if exists {
		topic.After = t.chainAfter(before)
	}
	r.topics[p] = topic
	return err
}

// hasUnknown reports whether a component or a level above it has a planned value that is not known.
func (t *tree) hasUnknown(component andyx.Path) bool {
	return slices.ContainsFunc(component.Lineage(), func(level andyx.Path) bool {
		d, ok := t.deltas.Load(level)
		return ok && len(d.unknown) > 0
	})
}
