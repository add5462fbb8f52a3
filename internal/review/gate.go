package review

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/tfstate"
)

// Gate checks the changes of one plan or apply in a provider, which learns of them one at a time. It judges each with
// those that it has seen. The last level to be checked has seen the others, so every mix is judged before it can arise.
// It is safe for concurrent use.
type Gate struct {
	node     inspect.Node
	now      func() time.Time
	policies []*policy.Policy

	mu   sync.Mutex // one check at a time: a level that is not in seen has then not been written
	seen *changeSet
}

// DefaultPolicy is the gate's policy where there is no file: no message is deleted sooner, and no topic is opened. The
// rules see one node, so that holds for a cluster only if no change parts its nodes.
func DefaultPolicy() *policy.Policy {
	return &policy.Policy{FailOn: policy.FailOn{Rules: []*finding.Rule{inheritance.RetentionShortened.Rule, inheritance.TopicsOpened.Rule, notReplicated, peerOffline}}}
}

// NewGate starts a run that must pass each policy on its own. With none, no finding fails.
func NewGate(node inspect.Node, now func() time.Time, policies ...*policy.Policy) *Gate {
	return &Gate{node: node, now: now, policies: policies, seen: newChangeSet()}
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
	if c.Kind.IsLevel() {
		g.prefetch(ctx, *c)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	r := newReader(g.node, g.seen, g.now())
	if err := r.resolve(ctx, []*Change{c}); err != nil {
		return nil, err
	}
	return g.readAndJudge(ctx, r, c)
}

// prefetch fills the node's cache before the mutex is taken, so that the reads for many levels run side by side.
// The check reads again what fails here.
func (g *Gate) prefetch(ctx context.Context, c Change) {
	r, objects := newReader(g.node, newChangeSet(), g.now()), []*Change{&c}
	if c.Action == Update && r.resolve(ctx, objects) == nil {
		_ = r.readFor(ctx, &pass{objects: objects, facts: r.facts}, gateChecks)
	}
}

// CheckWrite judges the last change of a level once more, for a caller that holds the node's write lock. Another
// provider configuration, or another run, may have written to the levels around it since Check.
func (g *Gate) CheckWrite(ctx context.Context, level andyx.Path) ([]policy.Verdict, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	changes := g.seen.levels[level].Changes
	if len(changes) == 0 {
		return nil, nil
	}
	r := newReader(g.node, g.seen, g.now())
	if err := r.readVersion(ctx); err != nil {
		return nil, err
	}
	return g.readAndJudge(ctx, r, g.seen.causes[changes[len(changes)-1]])
}

func (g *Gate) readAndJudge(ctx context.Context, r *reader, c *Change) ([]policy.Verdict, error) {
	verdicts, err := g.judge(ctx, r, &pass{objects: []*Change{c}}, gateChecks, g.policies)
	if err == nil {
		err = g.checkHeld(ctx, r, c)
	}
	if err != nil {
		return nil, &UncheckedError{err, g.Enforces()}
	}
	return verdicts, nil
}

// checkHeld holds the lists below a changed level against the objects that stay in the state. The level and such an
// object can come in either order.
func (g *Gate) checkHeld(ctx context.Context, r *reader, c *Change) error {
	if c.mayLoseOrOpen() {
		held := slices.DeleteFunc(slices.Collect(maps.Values(g.seen.declaredBy)), func(other *Change) bool { return !other.stays() })
		if err := r.checkListed(held); err != nil {
			return err
		}
	}
	belowChange := slices.ContainsFunc(c.From.Parent().Lineage(), func(level andyx.Path) bool {
		return slices.ContainsFunc(g.seen.levels[level].Changes, func(change *harm.Change) bool { return g.seen.causes[change].mayLoseOrOpen() })
	})
	if !c.stays() || !belowChange || c.Kind.IsLeaf() {
		return nil
	}
	if err := r.readLists(ctx, []list{listOf(c.From)}); err != nil {
		return err
	}
	return r.checkListed([]*Change{c})
}

// CheckToken is Check for a token.
func (g *Gate) CheckToken(ctx context.Context, c *TokenChange) ([]policy.Verdict, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen.addToken(c)
	return g.judgeToken(ctx, g.seen, c, gateChecks)
}

// CheckEphemeralToken judges a token that lives only for the run, so that only its life can matter.
func (g *Gate) CheckEphemeralToken(ctx context.Context, token tfstate.Token) ([]policy.Verdict, error) {
	return g.judgeToken(ctx, newChangeSet(), &TokenChange{Action: Create, Planned: token}, []check{{access.MaxTokenLife, nil, findMaxTokenLife}})
}

// judgeToken lets only a policy file stop a token: after a leak, a rotation must not wait for a peer.
func (g *Gate) judgeToken(ctx context.Context, seen *changeSet, c *TokenChange, checks []check) ([]policy.Verdict, error) {
	verdicts, err := g.judge(ctx, newReader(g.node, seen, g.now()), &pass{tokens: []*TokenChange{c}}, checks, g.policyFiles())
	if err != nil {
		return nil, &UncheckedError{err, g.HasPolicyFile()}
	}
	return verdicts, nil
}

// mayLoseOrOpen reports whether, for all that is known of its own level, a change can break the default policy.
func (c *Change) mayLoseOrOpen() bool {
	return !c.isNew && (c.touches(finding.Retention) || c.touches(finding.Access) && c.before.Authorization)
}

// Enforces reports whether any finding but an error can fail.
func (g *Gate) Enforces() bool { return len(g.policies) > 0 }

// HasPolicyFile reports whether anything can fail but what the default policy forbids, and the errors.
func (g *Gate) HasPolicyFile() bool { return len(g.policyFiles()) > 0 }

func (g *Gate) policyFiles() []*policy.Policy {
	return slices.DeleteFunc(slices.Clone(g.policies), func(p *policy.Policy) bool { return p.File == "" })
}

// judge reads for the checks, and runs them under each policy. A finding is given once for each policy that it fails, or else once.
func (g *Gate) judge(ctx context.Context, r *reader, p *pass, checks []check, policies []*policy.Policy) (verdicts []policy.Verdict, err error) {
	p.facts, p.now = r.facts, r.now
	if err := r.readFor(ctx, p, checks, needHints); err != nil {
		return nil, err
	}
	if g.HasPolicyFile() && len(p.writing())+len(p.tokens) > 0 { // a block can name its node
		if r.fingerprint, err = r.node.Fingerprint(ctx); err != nil {
			return nil, err
		}
	}
	if len(policies) == 0 {
		policies = []*policy.Policy{{}}
	}
	for _, enforced := range policies {
		p.policy = enforced
		findings := p.run(checks)
		forProvider(p, findings)
		earlier := verdicts
		for _, v := range p.policy.Decide(findings, p.fingerprint, p.now) {
			v = orAsRename(p, v)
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
	return verdicts, p.missed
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
