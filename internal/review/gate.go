package review

import (
	"context"
	"slices"
	"sync"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
)

// Gate checks the changes of one plan or apply in a provider, which learns of them one at a time. It judges each with
// those that it has seen. The last level to be checked has seen the others, so every mix is judged before it can arise.
// It is safe for concurrent use.
type Gate struct {
	node     Node
	now      func() time.Time
	policies []*policy.Policy

	mu       sync.Mutex // one check at a time: a level that is not in seen has then not been written
	seen     *changeSet
	recorded map[andyx.Path]*andyx.Settings
}

// DefaultPolicy is the gate's policy where there is no file: no message is deleted sooner, and no topic is opened.
func DefaultPolicy() *policy.Policy {
	return &policy.Policy{FailOn: policy.FailOn{Rules: []*finding.Rule{RetentionShortened, TopicsOpened}}}
}

// NewGate starts a run that must pass each policy on its own. With none, no finding fails.
func NewGate(node Node, now func() time.Time, policies ...*policy.Policy) *Gate {
	if policies == nil {
		policies = []*policy.Policy{{}}
	}
	return &Gate{node: node, now: now, policies: policies, seen: newChangeSet(), recorded: map[andyx.Path]*andyx.Settings{}}
}

// UncheckedError is a failed read that kept the rules from running. There is no partial result.
type UncheckedError struct {
	Err error
	// Stops says that a finding could have failed, so the change must not go on.
	Stops bool
}

func (e *UncheckedError) Error() string { return e.Err.Error() }
func (e *UncheckedError) Unwrap() error { return e.Err }

// Check judges an object's change. Its error is an *UncheckedError, unless the object itself cannot be read.
func (g *Gate) Check(ctx context.Context, c *Change) ([]policy.Verdict, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	c.Recorded = g.recorded[c.From]
	r, objects := newReader(g.node, g.seen, g.now()), []*Change{c}
	if err := r.resolve(ctx, objects); err != nil {
		return nil, err
	}
	needs := r.needsOf(objects, nil)
	if c.destroys() && c.Kind == andyx.Topic { // for forProvider
		needs.children = append(needs.children, c.From)
	}
	if err := r.read(ctx, needs); err != nil {
		return nil, &UncheckedError{err, g.HasPolicyFile() || g.failsOn(RetentionShortened) && c.mayLoseOrOpen()}
	}
	return g.judge(changeChecks, pass{objects: objects, facts: r.facts, now: r.now}), nil
}

// CheckToken is Check for a token.
func (g *Gate) CheckToken(ctx context.Context, c *TokenChange) ([]policy.Verdict, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r, tokens := newReader(g.node, g.seen, g.now()), []*TokenChange{c}
	if err := r.read(ctx, r.needsOf(nil, tokens)); err != nil {
		return nil, &UncheckedError{err, g.HasPolicyFile()}
	}
	return g.judge(changeChecks, pass{tokens: tokens, facts: r.facts, now: r.now}), nil
}

// CheckEphemeralToken judges a token that lives only for the run, so that only its life can matter.
func (g *Gate) CheckEphemeralToken(token Token) []policy.Verdict {
	p := pass{tokens: []*TokenChange{{Action: Create, Planned: token}}, now: g.now()}
	return g.judge([]check{{Rule: MaxTokenLife, Find: findMaxTokenLife}}, p)
}

func (g *Gate) failsOn(rule *finding.Rule) bool {
	return slices.ContainsFunc(g.policies, func(p *policy.Policy) bool { return p.FailOn.Includes(rule, rule.Severity) })
}

// mayLoseOrOpen reports whether, for all that is known of its own level, a change can break the default policy.
func (c *Change) mayLoseOrOpen() bool {
	return !c.isNew && (c.touches(finding.Retention) || c.touches(finding.Access) && c.before.Authorization)
}

// HasPolicyFile reports whether anything can fail but what the default policy forbids, and the errors.
func (g *Gate) HasPolicyFile() bool {
	return slices.ContainsFunc(g.policies, func(p *policy.Policy) bool { return p.File != "" })
}

// judge runs the checks under each policy. A finding is given once for each policy that it fails, or else once.
func (g *Gate) judge(checks []check, p pass) (verdicts []policy.Verdict) {
	for _, p.policy = range g.policies {
		findings := finding.Run(checks, &p)
		forProvider(&p, findings)
		earlier := verdicts
		for _, v := range p.policy.Decide(findings, p.now) {
			v = orAsRename(&p, v)
			i := slices.IndexFunc(earlier, func(other policy.Verdict) bool {
				return other.Rule == v.Rule && other.Subject == v.Subject && other.Setting == v.Setting
			})
			switch {
			case i < 0, v.Fails && verdicts[i].Fails:
				verdicts = append(verdicts, v)
			case v.Fails:
				verdicts[i] = v
			}
		}
	}
	return verdicts
}

// orAsRename lets a block for renamed count too, because a delete does not say whether it is half of a rename.
func orAsRename(p *pass, v policy.Verdict) policy.Verdict {
	if v.Rule != Destroyed || !v.Fails || len(p.objects) == 0 || p.objects[0].Action != Delete {
		return v
	}
	f := v.Finding
	f.Rule = Renamed
	if asRename := p.policy.Decide([]finding.Finding{f}, p.now)[0]; asRename.Accepted() {
		return asRename
	}
	return v
}

// forProvider makes up for what a provider cannot see: the changes that it has not been told of yet. An unknown value
// is no danger here, because the apply will check it.
func forProvider(p *pass, findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		var hint string
		switch {
		case f.Rule == unknownUntilApply:
			f.Severity = finding.Warning
		case f.Rule == RetentionShortened:
			hint = overrideHint(f, "give it a retention of its own")
		case f.Rule == TopicsOpened:
			hint = overrideHint(f, "turn its own authorization on")
		case (f.Rule == Destroyed || f.Rule == Renamed) && f.Path.Kind() == andyx.Topic && len(p.children(f.Path)) > 0:
			hint = "It has these producers and subscriptions, which other states may manage:\n" + listed(p.children(f.Path))
		}
		f.Detail = andyx.Paragraphs(f.Detail, hint)
	}
}

func overrideHint(f *finding.Finding, override string) string {
	if f.Path.Kind() == andyx.Component {
		return ""
	}
	return "An override in the same plan can come too late. To keep a lower level unaffected, " + override + " in an earlier apply."
}

// GoesWithAncestor reports whether a level above p is replaced under its own name, on a node that carries deletes out.
func (g *Gate) GoesWithAncestor(ctx context.Context, p andyx.Path) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.seen.inReplacedLevel(p) {
		return false
	}
	version, err := g.node.Version(ctx) // the check of that level has read it
	return err == nil && !version.Limits().KeepsDeleted
}

// IsNew reports whether this run creates an object that the node did not have.
func (g *Gate) IsNew(p andyx.Path) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.seen.created[p]
}

// Replanning says that the next change of this object comes from the same resource as the last.
func (g *Gate) Replanning(p andyx.Path) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.seen.declaredBy, p)
}

// Refreshed records what the state held of an object that has changed outside Terraform.
func (g *Gate) Refreshed(p andyx.Path, recorded andyx.Settings) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.recorded[p] = &recorded
}
