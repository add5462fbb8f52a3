package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

// Decide gives each finding on a node its verdict.
func (p *Policy) Decide(findings []finding.Finding, node andyx.Fingerprint, now time.Time) []Verdict {
	d := decider{p, node, now, map[reach]*decision{}, map[group.Identity[finding.Client]][]string{}}
	verdicts := make([]Verdict, len(findings))
	for i, f := range findings {
		verdicts[i] = d.decide(f)
	}
	return verdicts
}

type decider struct {
	*Policy
	node andyx.Fingerprint
	now  time.Time

	ofTokens  map[reach]*decision
	ofClients map[group.Identity[finding.Client]][]string
}

// reach is equal for the findings about a level's tokens that do the same harm, so that its topics are judged once for all of them.
type reach struct {
	rule     *finding.Rule
	severity finding.Severity
	level    andyx.Path
	topics   group.Identity[andyx.Path]
	harms    group.Identity[harm.Harm]
}

func reachOf(f *finding.Finding) reach {
	return reach{f.Rule, f.Severity, f.Path, group.IdentityOf(f.Topics), group.IdentityOf(f.Harms)}
}

// decision is what the blocks that name an object make of a finding.
type decision struct {
	all, open   []harm.Harm
	acceptedBy  []*Accept
	ignored     []string
	owners      []string
	topicOwners []string // of the clients of its topics
	// parts is all again, in groups that a block for a token accepts as a whole or not at all.
	parts [][]harm.Harm
	// blockFor is the block that accepts a harm.
	blockFor map[harm.Harm]*Accept
}

func (d *decider) decide(f finding.Finding) Verdict {
	byObjects := d.decideByObjects(&f)
	v := Verdict{
		Finding: f, Policy: d.Policy, Open: byObjects.open, AcceptedBy: byObjects.acceptedBy, Ignored: byObjects.ignored, Owners: byObjects.owners,
		ClientOwners: group.Distinct(slices.Concat(d.ownersOfClients(f.Clients), byObjects.topicOwners)),
	}
	parts := d.acceptByToken(&v, byObjects)
	for _, part := range parts {
		v.Asked = append(v.Asked, d.OwnerOf(answerable(f.Rule, part[0].Scope)))
	}
	v.Asked = group.DistinctNonZero(v.Asked)
	v.Fails = !v.Accepted() && d.FailOn.Includes(f.Rule, f.Severity)
	if v.Fails && f.Severity != finding.Error {
		v.Proposals = d.propose(&v, parts, byObjects.all)
	}
	return v
}

func (d *decider) decideByObjects(f *finding.Finding) *decision {
	if known := d.ofTokens[reachOf(f)]; known != nil && f.TokenKey != "" {
		return known
	}
	result := &decision{all: f.ScopedHarms(), topicOwners: d.ownersOfClientsIn(f), blockFor: map[harm.Harm]*Accept{}}
	for _, h := range result.all {
		result.owners = append(result.owners, d.OwnerOf(answerable(f.Rule, h.Scope)))
		if a, ignored := d.acceptFor(f, d.naming(f, h), h); a != nil {
			result.acceptedBy, result.blockFor[h] = append(result.acceptedBy, a), a
		} else {
			result.open, result.ignored = append(result.open, h), append(result.ignored, ignored)
		}
	}
	result.owners, result.acceptedBy, result.ignored = group.DistinctNonZero(result.owners), group.Distinct(result.acceptedBy), group.DistinctNonZero(result.ignored)
	type part struct {
		owner, file string
		harm        harm.Harm
		block       *Accept
	}
	result.parts = group.By(result.all, func(h harm.Harm) part {
		object := answerable(f.Rule, h.Scope)
		return part{d.OwnerOf(object), d.Approver(object).AcceptFile, withoutScope(h), result.blockFor[h]}
	})
	if f.TokenKey != "" {
		d.ofTokens[reachOf(f)] = result
	}
	return result
}

// acceptByToken prefers a block for the finding's token, which is nearer than any for an object. It returns the parts that stay open.
func (d *decider) acceptByToken(v *Verdict, byObjects *decision) (open [][]harm.Harm) {
	var acceptedBy []*Accept
	var ignored []string
	named := false
	for _, part := range byObjects.parts {
		a, why := d.acceptFor(&v.Finding, d.namingToken(&v.Finding, part[0]), part[0])
		named = named || a != nil
		if a = cmp.Or(a, byObjects.blockFor[part[0]]); a != nil {
			acceptedBy = append(acceptedBy, a)
		} else {
			open, ignored = append(open, part), append(ignored, why)
		}
	}
	v.Ignored = group.DistinctNonZero(slices.Concat(ignored, v.Ignored))
	if named { // otherwise the tokens of a level go on sharing these lists
		v.Open, v.AcceptedBy = slices.Concat(open...), group.Distinct(acceptedBy)
	}
	if open == nil {
		v.Ignored = nil
	}
	return open
}

// acceptFor finds the first of the blocks that counts for a harm. Where none does, it says why the closest one does not.
func (d *decider) acceptFor(f *finding.Finding, blocks []*Accept, h harm.Harm) (_ *Accept, ignored string) {
	if f.Severity == finding.Error { // what cannot work cannot be accepted
		return nil, ""
	}
	var otherNode, otherFile, expired, reverts string
	for _, a := range blocks {
		switch approver := d.Approver(answerable(a.Rule, h.Scope)); {
		case !a.IsFor(d.node):
			otherNode = cmp.Or(otherNode, fmt.Sprintf("The block in %s is only for the node with %s.", a.Where(), a.Node))
		case !d.countsFor(a, h):
			otherFile = cmp.Or(otherFile, fmt.Sprintf("The block in %s does not count for %s: its owner accepts findings only in %q.", a.Where(), approver.Scope, approver.AcceptFile))
		case a.Expired(d.now):
			expired = cmp.Or(expired, fmt.Sprintf("The block in %s would accept this, but it expired after %s.", a.Where(), a.Expires))
		case h.RevertsDrift && !a.revertsDrift():
			reverts = cmp.Or(reverts, fmt.Sprintf("The block in %s does not count, because this undoes a change made outside Terraform. That needs reverts_drift = true.", a.Where()))
		default:
			return a, ""
		}
	}
	return nil, cmp.Or(reverts, expired, otherFile, otherNode)
}

// countsFor reports whether a block is in a file that may accept a harm.
func (p *Policy) countsFor(a *Accept, h harm.Harm) bool {
	return a.namesHeldToken() || a.File == p.Approver(answerable(a.Rule, h.Scope)).AcceptFile
}

// naming lists the blocks for objects that cover a harm, the nearest first, whether or not they count.
func (p *Policy) naming(f *finding.Finding, h harm.Harm) (blocks []*Accept) {
	for scope := h.Scope; scope.IsObject(); scope = scope.Parent() {
		blocks = append(blocks, p.covering(scope.ID(), f.Kind, h)...)
	}
	return blocks
}

// namingToken is naming for the blocks that name the finding's token.
func (p *Policy) namingToken(f *finding.Finding, h harm.Harm) []*Accept {
	if f.TokenKey == "" {
		return nil
	}
	h.TokenKey = f.TokenKey
	return p.covering(f.ID(), f.Kind, h)
}

func (p *Policy) covering(id, kind string, h harm.Harm) (blocks []*Accept) {
	h.RevertsDrift = false // a block that lacks only that gets an explanation
	for _, a := range p.acceptsByID[id] {
		if h.CoveredBy(a.harms) && (a.Kinds == nil || slices.Contains(a.Kinds, kind)) {
			blocks = append(blocks, a)
		}
	}
	return blocks
}

// Used finds the blocks that cover a part of a finding, also where a nearer block does so too.
func (p *Policy) Used(verdicts []Verdict) map[*Accept]bool {
	used, seen := map[*Accept]bool{}, map[reach]bool{}
	for _, v := range verdicts {
		for _, a := range v.AcceptedBy {
			used[a] = true
		}
		if v.AcceptedBy == nil || seen[reachOf(&v.Finding)] && v.TokenKey != "" {
			continue
		}
		seen[reachOf(&v.Finding)] = true
		for _, h := range v.ScopedHarms() {
			for _, a := range p.naming(&v.Finding, h) {
				used[a] = used[a] || p.countsFor(a, h)
			}
		}
	}
	return used
}

// Naming lists the blocks that cover a part of a finding, in whichever file and for whichever time.
func (p *Policy) Naming(f *finding.Finding) (blocks []*Accept) {
	for _, h := range f.ScopedHarms() {
		blocks = append(blocks, p.naming(f, h)...)
	}
	return blocks
}
