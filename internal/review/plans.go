package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
	"terraform-provider-andyx/internal/tfstate"
)

// Plan is what one saved plan says about Andy X. It has a change for each resource, also if that stays as it is.
type Plan struct {
	File        string
	Objects     []*Change
	Tokens      []*TokenChange
	Refreshed   []Refresh
	Unplanned   []finding.Subject // in its state, and without a change
	Forgets     []finding.Subject // what it takes out of the state, and leaves on the node
	NodeUnknown bool              // it was made without a node, so its apply creates objects on any
	Incomplete  bool              // the plan says that it leaves changes out, because of -target or a deferral
	Lost        []finding.Subject // what its refresh has found gone
	StateMoved  bool              // its refresh has found another node than the state's
	Providers   int               // how many configurations of the provider it uses
	// Prior decodes the objects in the prior state. Of two with one id, the later one is to be believed.
	Prior func() ([]tfstate.Stored[andyx.Object], error)
}

// Options is how to review.
type Options struct {
	Policy     *policy.Policy
	Now        time.Time
	OtherNodes tfstate.OtherNodes
	Adopts     bool // ANDYX_ADOPT_EXISTING is on
}

// Result is all that a review has found.
type Result struct {
	Verdicts []policy.Verdict // those that fail come first, then by severity
	Changes  []Planned        // what the plans do
	// Topics is every topic that is created or destroyed, or whose effective values change.
	Topics      []finding.Topic
	Declared    map[andyx.Path]finding.Resource
	Notes       prose.Text        // what the review covered, and what it could not see
	Connections andyx.Connections // nil when they were not read
	Node        *andyx.NodeInfo   // nil offline
	Policy      *policy.Policy
	Inputs      int
}

// Plans reviews whole plans together, as if all were applied. A failed read that the verdict depends on fails it.
func Plans(ctx context.Context, node inspect.Node, o Options, plans []*Plan) (*Result, error) {
	info, err := node.Info(ctx)
	if err != nil {
		return nil, err
	}
	notes, err := o.OtherNodes.Select(info, inputsOf(plans))
	if err != nil {
		return nil, err
	}
	result := newResult(o, len(plans), notes)
	result.Node = &info
	if o.OtherNodes == tfstate.SkipOthers {
		plans = onlyFor(info.Fingerprint, plans)
	}

	r := newReader(node, newChangeSet(), o.Now)
	r.cluster, r.fingerprint = &info, info.Fingerprint
	p, err := readPlans(ctx, r, o, plans)
	if err != nil {
		return nil, err
	}
	if err := result.add(p, plans); err != nil {
		return nil, err
	}
	result.Connections, notes = inspect.Connections(ctx, node, result.Topics, result.Verdicts)
	result.Notes = result.Notes.And(notes)
	return result, ctx.Err()
}

func newResult(o Options, inputs int, notes prose.Text) *Result {
	return &Result{Policy: o.Policy, Inputs: inputs, Notes: notes.And(o.Policy.Notes()), Declared: map[andyx.Path]finding.Resource{}}
}

// readPlans reads all that planChecks, the account and the list of topics need.
func readPlans(ctx context.Context, r *reader, o Options, plans []*Plan) (*pass, error) {
	p := &pass{facts: r.facts, policy: o.Policy, now: r.now, recreated: map[address]bool{}}
	for _, plan := range plans {
		p.objects, p.tokens = append(p.objects, plan.Objects...), append(p.tokens, plan.Tokens...)
		p.refreshed = append(p.refreshed, plan.Refreshed...)
		p.addLost(plan)
		p.restoring = p.restoring || plan.restores(r.fingerprint)
		for _, s := range slices.Concat(plan.Unplanned, plan.Forgets) {
			r.held[s.Path] = true
		}
		for _, c := range plan.Tokens {
			r.addToken(c)
		}
	}
	for _, c := range p.objects {
		if c.AdoptsByDefault && o.Adopts {
			c.Adopts = Yes
		}
	}
	slices.SortStableFunc(p.objects, func(a, b *Change) int { return cmp.Compare(a.Kind, b.Kind) })
	if err := r.resolve(ctx, p.objects); err != nil {
		return nil, err
	}
	if err := r.readFor(ctx, p, planChecks, needAccount, needChangedObjects); err != nil || r.offline {
		return p, err
	}
	return p, cmp.Or(r.checkListed(p.objects), checkConflicts(p.objects))
}

// checkConflicts refuses an update that the apply will refuse, because it would overwrite a value that the plan never saw.
func checkConflicts(changes []*Change) error {
	for _, c := range changes {
		if len(c.conflicts) > 0 {
			return fmt.Errorf("%s updates %s, which has changed on the node since the plan's state was read: %s; plan again, without -refresh=false",
				c.Where(), c.To, c.conflicts)
		}
	}
	return nil
}

// restores reports whether the plan creates again, on this node, what its state had on another.
func (plan *Plan) restores(node andyx.Fingerprint) bool {
	return slices.ContainsFunc(plan.Lost, func(s finding.Subject) bool { return s.Fingerprint != node })
}

// needChangedObjects is for checkListed: the existing objects that the plans write to.
func needChangedObjects(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.From.IsObject() && c.Action != NoOp {
			n.existence = append(n.existence, c.From)
		}
	}
	return n
}

// add judges what was read for one node.
func (r *Result) add(p *pass, plans []*Plan) error {
	findings := p.run(planChecks)
	p.markWhatStays(findings)
	r.Verdicts = append(r.Verdicts, p.policy.Decide(findings, p.fingerprint, p.now)...)
	slices.SortStableFunc(r.Verdicts, policy.Verdict.Compare)

	for _, c := range p.objects {
		r.Declared[c.From], r.Declared[c.To] = c.Resource, c.Resource
	}
	r.Changes = append(r.Changes, p.account(plans)...)
	r.Topics = append(r.Topics, inheritance.ListTopics(p.changedTopics(), r.Declared)...)
	slices.SortStableFunc(r.Topics, func(a, b finding.Topic) int { return cmp.Compare(a.Path.ID(), b.Path.ID()) })
	for _, plan := range plans {
		r.Notes = r.Notes.Then(plan.notes(p)...)
	}
	r.Notes = prose.New(group.Distinct(r.Notes.Strings())...)
	return p.missed
}

func (plan *Plan) notes(p *pass) (notes []string) {
	if plan.StateMoved || plan.restores(p.fingerprint) {
		notes = append(notes, "A plan's state is from another node, and allow_other_node moves it to this one. If you are not restoring a node "+
			"or applying to a peer, check the endpoint.")
	} else if len(plan.Lost) > 0 {
		notes = append(notes, "A plan's state holds objects that this node has lost.")
	}
	if plan.restores(p.fingerprint) && p.policy.Blocks != nil {
		notes = append(notes, "The policy's ids were not checked, because other teams may not have restored their objects yet.")
	}
	if plan.NodeUnknown {
		notes = append(notes, fmt.Sprintf("The plan %q is not tied to a node: its endpoint was not known, or that node had no tenant. "+
			"Check that it will be applied to this one.", plan.File))
	}
	if plan.Incomplete {
		notes = append(notes, fmt.Sprintf("The plan %q is incomplete, because of -target or deferred changes. Only the changes that it holds were reviewed.", plan.File))
	}
	return notes
}
