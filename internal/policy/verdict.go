package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/prose"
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
		v.Path.Compare(other.Path), cmp.Compare(v.Summary, other.Summary),
		slices.CompareFunc(v.Detail, other.Detail, func(a, b prose.Paragraph) int { return cmp.Compare(a.Sentences, b.Sentences) }))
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

// NoteDeadBlocks lists a node's blocks that have expired, and those that the caller knows to be unused. A record that is in
// use is worth keeping also once it has expired.
func (p *Policy) NoteDeadBlocks(node andyx.Fingerprint, now time.Time, unused map[*Accept]bool) prose.Text {
	var lines []string
	for _, a := range p.Accepts {
		switch {
		case !a.IsFor(node):
		case a.Rule.IsRecord && unused[a]:
			lines = append(lines, fmt.Sprintf("%s: %s is for a client or token that was deleted, or never created", a.Where(), a.Header))
		case a.Rule.IsRecord:
		case a.Expired(now):
			lines = append(lines, fmt.Sprintf("%s: %s expired after %s", a.Where(), a.Header, a.Expires))
		case unused[a]:
			lines = append(lines, fmt.Sprintf("%s: %s matched nothing", a.Where(), a.Header))
		}
	}
	return prose.List(fmt.Sprintf("You can delete %s:", andyx.Count(len(lines), "accept block")), lines...)
}
