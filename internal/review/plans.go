package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

// planInput is what a PlanCheck gets.
type planInput struct {
	*run
	steps     []step              // parents first
	destroyed map[andyx.Path]bool // unlike givenUp, it includes what is created again under the same id
	restoring bool
}

// Plans checks whole plans together, as if all were applied. Any failed read fails it.
func Plans(ctx context.Context, o Options, plans []*Plan) (*Result, error) {
	info, err := o.Node.Info(ctx)
	if err != nil {
		return nil, err
	}
	selected, err := selectFor(info, o.OtherNodes, plans)
	if err != nil {
		return nil, err
	}
	result := newResult(o.Policy, plans, selected.notes)
	result.Node = &info
	in := &planInput{run: newRun(o)}
	if err := in.review(ctx, selected.inputs, result); err != nil {
		return nil, err
	}
	if !selected.ofPeer || result.Fails() {
		return result, nil
	}
	// Nothing tells a peer from a node of another cluster, where the same plan can be harmless.
	if risky := in.risky(); len(risky) > 0 {
		return nil, fmt.Errorf("the plan was made for another node than the %s, and whether these changes do harm depends on the node:\n%s\n"+
			"Set ANDYX_ENDPOINT to the node that the plan was made for. If this node is a peer of that one, use --other-nodes include", info, addresses(risky))
	}
	return result, nil
}

// risky lists the changes that can do harm on some node, going by the plans alone.
func (in *planInput) risky() (resources []Resource) {
	for _, s := range in.steps {
		old, next := s.Prior, s.Patch.Apply(s.Prior)
		lengthens := old.Retention.IsSet() && next.Retention.IsSet() && !next.Retention.DeletesSoonerThan(old.Retention)
		if s.destroys() || s.Kind.IsLevel() && s.Action == Update && (len(s.Unknown) > 0 || old.Authorization != next.Authorization ||
			old.Active != next.Active || old.Retention != next.Retention && !lengthens) {
			resources = append(resources, s.Resource)
		}
	}
	for _, c := range in.tokens.changes {
		if c.revokes() && !c.Rotation {
			resources = append(resources, c.Resource)
		}
	}
	return resources
}

// PlansOffline is Plans with their prior state in place of the Node. It reviews each node's resources apart.
func PlansOffline(ctx context.Context, o Options, plans []*Plan) (*Result, error) {
	result := newResult(o.Policy, plans, append(noteAliases(plans), "This review is offline: it saw only what the plans' own states hold. "+
		"It cannot see other topics, levels or tokens, names that are taken, who is connected, the cluster, or whether the policy's ids exist. "+
		"It assumes Andy X v3.0.x."))
	var resources []Resource
	for _, plan := range plans {
		resources = append(resources, plan.resources()...)
	}
	nodes := fingerprints(resources)
	if nodes == nil {
		nodes = []andyx.Fingerprint{""}
	}
	for _, node := range nodes {
		prior, parts := newMemory(), make([]*Plan, len(plans))
		for i, plan := range plans {
			parts[i] = plan.only(node)
			objects, err := parts[i].Prior()
			if err != nil {
				return nil, err
			}
			for _, object := range objects {
				prior.put(object.Value)
			}
			for _, c := range parts[i].Tokens {
				prior.tokens[c.Prior.TokenID] = andyx.Token{TokenID: c.Prior.TokenID, Grant: c.Prior.Grant, Active: true}
			}
		}
		o.Node = prior
		in := &planInput{run: newRun(o)}
		in.offline, in.unread = true, prior.implied
		if err := in.review(ctx, parts, result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// review adds to the result what the plans do on one node.
func (in *planInput) review(ctx context.Context, plans []*Plan, result *Result) error {
	var changes []*Change
	for _, plan := range plans {
		changes, in.tokens.changes = append(changes, plan.Objects...), append(in.tokens.changes, plan.Tokens...)
		in.restoring = in.restoring || plan.Restores
		if plan.Restores || plan.StateMoved {
			result.note("A plan's state holds objects that this node has lost, or is from another node. If you are not restoring a node " +
				"or applying to a peer, check the endpoint.")
		}
		if plan.Restores && in.Policy.blocks != nil {
			result.note("The policy's ids were not checked, because other teams may not have restored their objects yet.")
		}
		if plan.Incomplete {
			result.note("The plan %q is incomplete, because of -target or deferred changes. Only the changes that it holds were reviewed.", plan.File)
		}
	}
	slices.SortStableFunc(changes, func(a, b *Change) int { return cmp.Compare(a.Kind, b.Kind) })
	in.destroyed = map[andyx.Path]bool{}
	for _, c := range changes {
		if err := in.checkExists(ctx, c); err != nil {
			return err
		}
		s, err := in.add(ctx, c)
		if err != nil {
			return err
		}
		in.steps, in.destroyed[c.From] = append(in.steps, s), in.destroyed[c.From] || c.destroys()
		result.declared[c.From], result.declared[c.To] = c.Resource, c.Resource
	}

	objects, objectsErr := parallel.FlatMap(ctx, in.steps, in.checkObject)
	tokens, tokensErr := parallel.FlatMap(ctx, in.tokens.changes, func(ctx context.Context, c *TokenChange) ([]Finding, error) {
		o := in.checkToken(ctx, c)
		return o.findings, o.err
	})
	if err := cmp.Or(objectsErr, tokensErr); err != nil {
		return err
	}
	var whole outcome
	runChecks[PlanCheck](ctx, in, &whole)
	account, accountErr := in.account(ctx)
	result.Changes = append(result.Changes, account...)
	if err := cmp.Or(whole.err, accountErr, in.listTopics(ctx, result)); err != nil {
		return err
	}
	return result.finish(ctx, in.Options, slices.Concat(objects, tokens, whole.findings))
}

// checkExists refuses a plan that changes a level which the node lacks: nothing on this node would seem affected.
func (in *planInput) checkExists(ctx context.Context, c *Change) error {
	if c.Action != Update || !c.Kind.IsLevel() {
		return nil
	}
	_, err := in.node.Get(ctx, c.From)
	if errors.Is(err, andyx.ErrMissing) {
		return fmt.Errorf("%s updates %s, which this node does not have; check that ANDYX_ENDPOINT is the node that the plan "+
			"was made for, or plan again", c.where(), c.From)
	}
	if errors.Is(err, andyx.ErrDamaged) { // its deletion_protection can still change
		return nil
	}
	return err
}

func (in *planInput) checkObject(ctx context.Context, s step) ([]Finding, error) {
	i := in.impactOf(ctx, s.delta, func(other *delta) order {
		resource, _ := in.owners.Load(other.path)
		switch {
		case resource == nil || resource.Resource != other.resource: // its id is not known, or another resource declares it too
			return eitherOrder
		case in.refersTo(s.Change, resource):
			return earlier
		case in.refersTo(resource, s.Change):
			return later
		}
		return eitherOrder
	})
	var o outcome
	in.check(ctx, s, i, in.orderAdvice, &o)
	o.about(s.Resource, s.subject(), s.Kind.String())
	for j := range o.findings {
		f := &o.findings[j]
		noteOtherPlans(f)
		f.Overrides = slices.DeleteFunc(f.Overrides, func(own andyx.LevelRetention) bool { // one that changes may protect nothing
			d, changed := in.deltas.Load(own.Source)
			return changed && d.after.Retention != own.Retention
		})
	}
	return o.findings, o.err
}

// refersTo reports whether each resource from a child up to its ancestor refers to the next, in one plan.
func (in *planInput) refersTo(child, ancestor *Change) bool {
	for child != nil && child.Kind > ancestor.Kind && child.File == ancestor.File && child.Block.RefersToParent {
		child, _ = in.owners.Load(child.To.Parent())
	}
	return child == ancestor
}

// orderAdvice says that another change which would undo the harm can come too late.
func (in *planInput) orderAdvice(check EffectCheck, f *Finding) string {
	if check.override == "" || !f.anyEffect(func(e Effect) bool { return !check.worse(e.Before, in.chainAfter(e.Before)) }) {
		return ""
	}
	return "Another planned change would undo this for some of these topics. But it can be applied after this one, and a " +
		"retention sweep can run, or a client can connect, between the two. Use two applies, with that change first."
}

func noteOtherPlans(f *Finding) {
	var noted []*delta
	for _, e := range f.Effects {
		for _, other := range e.with {
			if other.resource.File != f.File && other.touches(f.Aspect) && !slices.Contains(noted, other) {
				noted = append(noted, other)
				f.Detail = andyx.Paragraphs(f.Detail, fmt.Sprintf("This takes into account another plan's change to %s.", other.resource.where()))
			}
		}
	}
}

// listTopics adds the topics that are created or destroyed, or whose effective values change.
func (in *planInput) listTopics(ctx context.Context, result *Result) error {
	if err := result.addInheriting(ctx, in.tree); err != nil {
		return err
	}
	for _, s := range in.steps {
		for _, p := range []andyx.Path{s.From, s.To} {
			if p.Kind() != andyx.Topic || !s.destroys() && !s.creates() {
				continue
			}
			_, kept := in.deltas.Load(p)
			if err := result.addTopic(ctx, in.tree, p, !in.isNew(p), kept); err != nil {
				return err
			}
		}
	}
	return nil
}
