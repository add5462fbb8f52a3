package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

// Verdict is what a policy makes of a finding.
type Verdict struct {
	finding.Finding
	Policy *Policy
	Fails  bool
	// Open is the harms that no block accepts. AcceptedBy is the blocks that accept the others.
	Open       []harm.Harm
	AcceptedBy []*Accept
	// Ignored says why blocks that name an open harm do not count.
	Ignored []string
	// Proposals is the blocks that would accept a finding which fails.
	Proposals []Proposal
	// Owners is the owners of all that the finding affects. Asked is those of the part that is open.
	Owners, Asked []string
	// ClientOwners is told of the finding, and need not accept it.
	ClientOwners []string
}

// Accepted reports whether blocks accept all of the finding.
func (v Verdict) Accepted() bool { return len(v.Open) == 0 }

// Compare puts the verdicts that fail first, and the accepted ones last.
func (v Verdict) Compare(other Verdict) int {
	return cmp.Or(v.rank()-other.rank(), cmp.Compare(other.Severity, v.Severity), cmp.Compare(v.Rule.Name, other.Rule.Name),
		v.Path.Compare(other.Path), cmp.Compare(v.Summary, other.Summary), cmp.Compare(v.Detail, other.Detail))
}

func (v Verdict) rank() int {
	switch {
	case v.Fails:
		return 0
	case !v.Accepted():
		return 1
	}
	return 2
}

// AnyFails reports whether one of the verdicts fails.
func AnyFails(verdicts []Verdict) bool {
	return slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Fails })
}

// Decide gives each finding on a node its verdict.
func (p *Policy) Decide(findings []finding.Finding, node andyx.Fingerprint, now time.Time) []Verdict {
	verdicts := make([]Verdict, len(findings))
	for i, f := range findings {
		verdicts[i] = p.decide(f, node, now)
	}
	return verdicts
}

func (p *Policy) decide(f finding.Finding, node andyx.Fingerprint, now time.Time) Verdict {
	v := Verdict{Finding: f, Policy: p, ClientOwners: p.ownersOfClients(&f)}
	harms := f.ScopedHarms()
	for _, h := range harms {
		owner := p.OwnerOf(answerable(f.Rule, h.Scope))
		v.Owners = append(v.Owners, owner)
		if a, ignored := p.acceptFor(f.Subject, h, node, now); a != nil && f.Severity != finding.Error { // what cannot work cannot be accepted
			v.AcceptedBy = append(v.AcceptedBy, a)
		} else {
			v.Open, v.Ignored, v.Asked = append(v.Open, h), append(v.Ignored, ignored), append(v.Asked, owner)
		}
	}
	v.Owners, v.Asked = group.Distinct(v.Owners), group.Distinct(v.Asked)
	v.AcceptedBy, v.Ignored = group.Distinct(v.AcceptedBy), group.Distinct(v.Ignored)
	v.Fails = !v.Accepted() && p.FailOn.Includes(f.Rule, f.Severity)
	if v.Fails && f.Severity != finding.Error {
		v.Proposals = p.propose(&v, harms, node, now)
	}
	return v
}

// acceptFor finds the nearest block that accepts a harm. Where there is none, it says why the nearest that names it
// does not count.
func (p *Policy) acceptFor(subject finding.Subject, h harm.Harm, node andyx.Fingerprint, now time.Time) (_ *Accept, ignored string) {
	for _, a := range p.naming(subject, h) {
		switch approver := p.Approver(answerable(a.Rule, h.Scope)); {
		case !p.countsFor(a, h):
			ignored = cmp.Or(ignored, fmt.Sprintf("The block in %s does not count for %s: its owner accepts findings only in %q.", a.Where(), approver.Scope, approver.AcceptFile))
		case !a.IsFor(node):
			ignored = cmp.Or(ignored, fmt.Sprintf("The block in %s is only for the node with %s.", a.Where(), a.Node))
		case a.Expired(now):
			ignored = cmp.Or(ignored, fmt.Sprintf("The block in %s would accept this, but it expired after %s.", a.Where(), a.Expires))
		default:
			return a, ""
		}
	}
	return nil, ignored
}

// countsFor reports whether a block is in a file that may accept a harm.
func (p *Policy) countsFor(a *Accept, h harm.Harm) bool {
	return a.namesHeldToken() || a.File == p.Approver(answerable(a.Rule, h.Scope)).AcceptFile
}

// naming lists the blocks that cover a harm, the nearest first, whether or not they count.
func (p *Policy) naming(subject finding.Subject, h harm.Harm) (blocks []*Accept) {
	add := func(id string) {
		for _, a := range p.acceptsByID[id] {
			if h.CoveredBy(a.harms) && (a.Kinds == nil || slices.Contains(a.Kinds, subject.Kind)) {
				blocks = append(blocks, a)
			}
		}
	}
	if subject.TokenKey != "" {
		add(subject.ID())
	}
	for scope := h.Scope; scope.IsObject(); scope = scope.Parent() {
		add(scope.ID())
	}
	return blocks
}

// Used finds the blocks that cover a part of a finding, also where a nearer block does so too.
func (p *Policy) Used(verdicts []Verdict) map[*Accept]bool {
	used := map[*Accept]bool{}
	for _, v := range verdicts {
		if v.AcceptedBy == nil {
			continue
		}
		for _, h := range v.ScopedHarms() {
			for _, a := range p.naming(v.Subject, h) {
				used[a] = used[a] || p.countsFor(a, h)
			}
		}
	}
	return used
}

// NoteDeadBlocks lists the blocks that have expired, and those that the caller knows to be unused.
func (p *Policy) NoteDeadBlocks(now time.Time, unused map[*Accept]bool) []string {
	var lines []string
	for _, a := range p.Accepts {
		switch {
		case a.Expired(now):
			lines = append(lines, fmt.Sprintf("  %s: %s expired after %s", a.Where(), a.Header, a.Expires))
		case unused[a]:
			lines = append(lines, fmt.Sprintf("  %s: %s matched nothing", a.Where(), a.Header))
		}
	}
	if lines == nil {
		return nil
	}
	return []string{fmt.Sprintf("You can delete %s:\n%s", andyx.Count(len(lines), "accept block"), strings.Join(lines, "\n"))}
}
