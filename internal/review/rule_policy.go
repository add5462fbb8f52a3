package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// requireRule is a rule for one field of a require block.
type requireRule struct {
	aspect Aspect
	// field is the requirement as the file has it, or empty if the block does not set it.
	field  func(requirement) string
	broken func(requirement, andyx.Chain) bool
	worse  worseFunc
	remedy string
}

// check looks at the components that the change creates or makes worse, so that one which breaks the policy
// already blocks neither other work nor its own repair. drift looks at every component.
func (q requireRule) check(_ context.Context, in *input) ([]Finding, error) {
	inScope := func(r requirement) bool {
		return q.field(r) != "" && (r.scope.Contains(in.To) || in.To.Contains(r.scope))
	}
	if in.Policy == nil || !known(in.To) || !in.Kind.IsLevel() || !slices.ContainsFunc(in.Policy.requires, inScope) {
		return nil, nil
	}
	if in.Mode == Drift && (in.Kind != andyx.Component || in.drift != nil && !in.drift.has(in.Change)) {
		return nil, nil
	}
	asItStands := in.Mode == Drift || !in.exists
	var fields []string
	match := func(e Effect) (broken bool) {
		if e.unknown[q.aspect] || !asItStands && !e.worsens(q.aspect, q.worse) {
			return false
		}
		for _, r := range in.Policy.requirementsFor(e.Path) {
			if q.field(r) == "" || !q.broken(r, e.After) {
				continue
			}
			broken = true
			if text := fmt.Sprintf("The policy requires %s in %s.", q.field(r), r.scope); !slices.Contains(fields, text) {
				fields = append(fields, text)
			}
		}
		return broken
	}
	find := in.inherited
	if asItStands && in.Kind == andyx.Component {
		find = in.collect
	}
	f, err := find(q.aspect, match)
	if f == nil {
		return nil, err
	}
	return f.withText(fmt.Sprintf("%s breaks the policy", in.To), append(fields, q.remedy)...)
}

func ttlField(name string, ttl andyx.OptionalTTL) string {
	if !ttl.Set {
		return ""
	}
	return fmt.Sprintf("%s = %q", name, ttl)
}

var (
	maxHardTTL = requireRule{
		aspect: Retention, remedy: "Set a hard_ttl within that limit on the nearest level that has a retention.",
		field:  func(r requirement) string { return ttlField("max_hard_ttl", r.maxHardTTL) },
		broken: func(r requirement, c andyx.Chain) bool { return r.maxHardTTL.ShorterThan(c.Retention().Hard) },
		worse:  func(old, next andyx.Chain) bool { return old.Retention().Hard.ShorterThan(next.Retention().Hard) },
	}
	minTTL = requireRule{
		aspect: Retention, remedy: "Lengthen each TTL that is shorter.",
		field: func(r requirement) string { return ttlField("min_ttl", r.minTTL) },
		broken: func(r requirement, c andyx.Chain) bool {
			return c.Retention().Soft.ShorterThan(r.minTTL) || c.Retention().Hard.ShorterThan(r.minTTL)
		},
		worse: deletesSooner,
	}
	tokenRequired = requireRule{
		aspect: Access, remedy: "Turn authorization_enabled on for the tenant, the product or the component.",
		field:  func(r requirement) string { return map[bool]string{true: "token = true"}[r.token] },
		broken: func(_ requirement, c andyx.Chain) bool { return len(c.RequiredTokens()) == 0 },
		worse:  opens,
	}

	_ = register(Rule{
		Name: "max-hard-ttl", Severity: Danger, Modes: Plan | Review | Drift,
		Doc: Doc{
			Meaning: "A component has no hard TTL, or a longer one than a `require` block allows. A plan reports only the components that it creates or makes worse.",
			Example: "The policy has `max_hard_ttl = \"90d\"`, and a new component sets only `soft_ttl`.",
			Fix:     "Set a `hard_ttl` within the limit on the nearest level that has a retention.",
		},
		check: maxHardTTL.check,
	})
	_ = register(Rule{
		Name: "min-ttl", Severity: Danger, Modes: Plan | Review | Drift,
		Doc: Doc{
			Meaning: "A component has a shorter TTL than a `require` block allows. A plan reports only the components that it creates or makes worse.",
			Example: "The policy has `min_ttl = \"1d\"`, and someone writes `\"3m\"` for three months.",
			Fix:     "Lengthen the TTL.",
		},
		check: minTTL.check,
	})
	_ = register(Rule{
		Name: "token-required", Severity: Danger, Modes: Plan | Review | Drift,
		Doc: Doc{
			Meaning: "A component needs no token, although a `require` block asks for one. A plan reports only the components that it creates or opens.",
			Example: "The policy has `token = true`, and a new component has authorization on at no level.",
			Fix:     "Turn `authorization_enabled` on for the tenant, the product or the component.",
		},
		check: tokenRequired.check,
	})
)

// unknownPolicyID is about the policy file and not about a change, so checkPolicyIDs runs it.
var unknownPolicyID = register(Rule{
	Name: "unknown-policy-id", Severity: Warning, Modes: Review,
	Doc: Doc{
		Meaning: "A block of the policy file names an id that is neither on the node nor in a plan, so the block has no effect.",
		Example: "`require \"Prod\"` for the tenant `prod`.",
		Fix:     "Correct the id, or remove the block.",
	},
})

// checkPolicyIDs finds the blocks whose id is neither on the node nor in a plan.
func (r *Reviewer) checkPolicyIDs(ctx context.Context) (findings []Finding, _ error) {
	var blocks []block
	for _, requirement := range r.Policy.requires {
		blocks = append(blocks, requirement.block)
	}
	for _, a := range slices.Concat(slices.Collect(maps.Values(r.Policy.accepts))...) {
		blocks = append(blocks, a.block)
	}
	for _, b := range blocks {
		exists, err := r.matches(ctx, b)
		if err != nil && !errors.Is(err, andyx.ErrMissing) {
			return nil, err
		}
		if exists {
			continue
		}
		f := Finding{
			Rule: unknownPolicyID, Resource: Resource{b.header, r.Policy.File}, Path: b.scope,
			Summary: fmt.Sprintf("The policy names %q, which does not exist", b.id()),
			Detail: fmt.Sprintf("Neither the node nor a plan has that id, so the block on line %d has no effect. Check the id "+
				"for a typing mistake; letter case matters. If the object is gone, remove the block.", b.line),
		}
		if b.token != nil {
			f.Path, f.TokenKey = b.token.Scope, b.token.Key
		}
		r.Policy.decide(&f)
		findings = append(findings, f)
	}
	return findings, nil
}

// UnmatchedRequirements has a note for each require block whose id is not on the node. It is no finding, because one
// policy can serve several nodes.
func (p *Policy) UnmatchedRequirements(ctx context.Context, node Node) (notes []string, _ error) {
	withoutPlans := &Reviewer{Node: node}
	for _, r := range p.requires {
		exists, err := withoutPlans.matches(ctx, r.block)
		if err != nil && !errors.Is(err, andyx.ErrMissing) {
			return nil, err
		}
		if !exists {
			notes = append(notes, fmt.Sprintf("The policy's require block on line %d checks nothing, because this node has no %s. "+
				"Check the id for a typing mistake; letter case matters.", r.line, r.scope))
		}
	}
	return notes, nil
}

func (r *Reviewer) matches(ctx context.Context, b block) (bool, error) {
	if b.token != nil {
		_, err := r.Node.Token(ctx, *b.token)
		return err == nil, err
	}
	var failure error
	for _, kind := range b.scope.Parent().Kind().Children() { // five names are a producer or a subscription
		p, _ := b.scope.Parent().Child(kind, b.scope.Name())
		if _, declared := r.owners.Load(p); declared {
			return true, nil
		}
		names, err := r.Node.Names(ctx, p.Parent(), kind)
		if failure = cmp.Or(failure, err); names[p.Name()] > 0 {
			return true, nil
		}
	}
	return false, failure
}
