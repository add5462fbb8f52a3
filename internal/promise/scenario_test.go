package promise

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/sandbox"
)

// gate is how the provider is set for the applies.
type gate string

const (
	withPolicy gate = "with the policy"
	noSetting  gate = "with no setting"
	warnOnly   gate = "with warn_only" // review alone must foretell the harm
)

// scenario is one case. It holds every choice, so that a run draws nothing.
type scenario struct {
	behavior    sandbox.Behavior
	resources   []*resource // parents first
	teams       []int       // in the order in which they apply
	policy      policy
	paste       bool // whether the printed blocks go into the policy; without them the gate alone must prevent the harm
	gate        gate
	adopts      bool
	offline     bool   // whether review does without the node
	replan      bool   // whether plans that review passes are made again, without warn_only
	order       uint64 // seeds the order of the steps
	parallelism int
	failure     failure
	outage      outage
	peer        link
	sequel      sequel

	meddlings   []meddling
	publicToken condition // of a token outside the estate, if there is one
	audited     bool      // whether report runs
	reported    int       // chooses the level that report is given; 0 is the tenant
}

// GoString is how rapid shows a case that fails.
func (s scenario) GoString() string {
	text := fmt.Sprintf("a %s node, teams %v, paste %t, %s, adopts %t, offline %t, replan %t, %d at once, public token %q, report %t %d\n%+v\n%+v\npeer %q, then %+v\n%s",
		s.behavior, s.teams, s.paste, s.gate, s.adopts, s.offline, s.replan, s.parallelism, s.publicToken, s.audited, s.reported, s.failure, s.outage, s.peer, s.sequel, s.policy)
	for _, r := range s.resources {
		text += fmt.Sprintf("%s: team %d, literal %t, replace %t, rotated %t, creates first %t, %s%s {%v} -> {%v}\n",
			r.label, r.team, r.literal, r.replace, r.rotated, r.createsFirst, r.standing, r.condition, r.before, r.after)
	}
	return text + fmt.Sprintf("then by hand %+v\n", s.meddlings)
}

func (s scenario) of(team int) []*resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(r *resource) bool { return r.team != team })
}

// String leaves out the values that are not set.
func (b *block) String() string {
	if b == nil {
		return "none"
	}
	return strings.Join(isSet.FindAllString(strings.NewReplacer(":0", ":", ":false", ":").Replace(fmt.Sprintf("%+v", *b)), -1), " ")
}

var isSet = regexp.MustCompile(`\w+:[\w,]+`)
