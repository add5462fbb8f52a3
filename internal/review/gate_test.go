package review_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

func TestTheGateEnforcesEachPolicyOnItsOwn(t *testing.T) {
	const lax, accepts, requires = "fail_on = []", `accept "retention-shortened" "t" { ttl = "7d" }`, `require "t" { min_ttl = "9d" }`
	node := Objects{"t": "hard=90d"}
	for texts, want := range map[[2]string]string{
		{"", lax}: "retention-shortened a", {accepts, ""}: "retention-shortened b", {"", ""}: "retention-shortened a, retention-shortened b",
		{accepts, lax}: "", {accepts, accepts + "\n" + requires}: "min-ttl b",
	} {
		a, aErr := ParsePolicy("a", texts[0])
		b, bErr := ParsePolicy("b", texts[1])
		if aErr != nil || bErr != nil {
			t.Fatal(aErr, bErr)
		}
		var failing []string
		verdicts := GateUnder(node.Node(), a, b).Plan(t, node.Updates(Objects{"t": "hard=7d"})...)
		for _, v := range verdicts {
			if v.Fails {
				failing = append(failing, v.Rule.Name+" "+v.Policy.File)
			}
		}
		if strings.Join(failing, ", ") != want || want == "" && len(verdicts) != 1 {
			t.Errorf("under %q, of %d findings %q fail, want %q", texts, len(verdicts), failing, want)
		}
	}
}

func TestAFailedReadGivesNoVerdictAndStopsAChangeUnderAPolicy(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/q/c/x": ""}
	for name, c := range map[string]struct {
		policies []*policy.Policy
		stops    bool
	}{
		"no policy":                 {nil, false},
		"an empty policy":           {[]*policy.Policy{MustPolicy(t, "")}, true},
		"another rule fails":        {[]*policy.Policy{MustPolicy(t, `fail_on = ["topics-opened"]`)}, true},
		"the part read is accepted": {[]*policy.Policy{MustPolicy(t, `accept "retention-shortened" "t/p" { ttl = "7d" }`)}, true},
	} {
		for _, parent := range []string{"t", "t/q", "t/q/c"} {
			verdicts, err := GateUnder(node.Node().Failing(parent), c.policies...).Check(t.Context(), node.Updates(Objects{"t": "hard=7d"})[0])
			var unchecked *review.UncheckedError
			if !errors.As(err, &unchecked) || !errors.Is(err, ErrNoAnswer) || unchecked.Stops != c.stops || verdicts != nil {
				t.Errorf("%s, without the list of %s: got %d verdicts and %#v", name, parent, len(verdicts), err)
			}
		}
	}
}

// The harm of each of these is gone once all its changes are applied.
var mixes = map[string]struct {
	node    Objects
	to      Objects
	creates string // a component
	policy  string
	fails   string // the rule, or empty
}{
	"a product drops its TTL while the tenant's grows": {
		node: Objects{"t": "hard=7d", "t/p": "hard=30d"}, to: Objects{"t": "hard=90d", "t/p": ""}, fails: "retention-shortened",
	},
	"a product gets a TTL while the tenant's shrinks": {
		node: Objects{"t": "hard=90d"}, to: Objects{"t": "hard=7d", "t/p": "hard=90d"}, fails: "retention-shortened",
	},
	"two new levels under an old tenant": {
		node: Objects{"t": "hard=7d", "t/p": "hard=30d", "t/p/c": "hard=30d"}, to: Objects{"t": "hard=90d", "t/p": "", "t/p/c": ""},
		fails: "retention-shortened",
	},
	"an old product between two new levels": {
		node: Objects{"t": "hard=90d", "t/p/c": "hard=30d"}, to: Objects{"t": "hard=7d", "t/p": "hard=60d", "t/p/c": ""},
		fails: "retention-shortened",
	},
	"a block for the milder mix": {
		node: Objects{"t": "hard=7d", "t/p": "hard=20d", "t/p/c": "hard=30d"}, to: Objects{"t": "hard=90d", "t/p": "", "t/p/c": ""},
		policy: `accept "retention-shortened" "t" { ttl = "20d" }`, fails: "retention-shortened",
	},
	"a block for the worst mix": {
		node: Objects{"t": "hard=7d", "t/p": "hard=20d", "t/p/c": "hard=30d"}, to: Objects{"t": "hard=90d", "t/p": "", "t/p/c": ""},
		policy: `accept "retention-shortened" "t" { ttl = "7d" }`,
	},
	"authorization moves up from two levels": {
		node: Objects{"t/p": "auth", "t/p/c": "auth"}, to: Objects{"t": "auth", "t/p": "", "t/p/c": ""},
		policy: `accept "clients-locked-out" "t" {}`, fails: "topics-opened",
	},
	"a new component under a new tenant and an old product": {
		node: Objects{"t": "hard=4d"}, to: Objects{"t": "hard=1d", "t/p": "hard=3d"}, creates: "t/p/new",
		policy: `require "t/p/new" { min_ttl = "2d" }` + "\n" + `accept "retention-shortened" "t" { ttl = "1d" }`, fails: "min-ttl",
	},
	"three TTLs grow": {
		node: Objects{"t": "hard=7d", "t/p": "hard=20d", "t/p/c": "hard=30d"}, to: Objects{"t": "hard=8d", "t/p": "hard=21d", "t/p/c": "hard=31d"},
	},
}

func TestAMixHasTheSameVerdictInEveryOrder(t *testing.T) {
	for name, c := range mixes {
		t.Run(name, func(t *testing.T) {
			changes := func() []*review.Change {
				if c.creates == "" {
					return c.node.Updates(c.to)
				}
				return append(c.node.Updates(c.to), Create(c.creates, ""))
			}
			check := func(how string, verdicts []policy.Verdict) {
				if got := failingRules(verdicts); got != c.fails {
					t.Errorf("%s, %q fails, want %q", how, got, c.fails)
				}
			}
			check("in a review", Review(t, c.node.Node(), c.policy, changes()...).Verdicts)
			for _, order := range orders(len(changes())) {
				for _, writes := range []bool{false, true} {
					node, all := c.node.Node(), changes()
					gate := NewGate(t, node, c.policy)
					var verdicts []policy.Verdict
					for _, i := range order {
						verdicts = append(verdicts, gate.Plan(t, all[i])...)
						if writes && !policy.AnyFails(verdicts) {
							node.Put(andyx.Object{Path: all[i].To, Settings: all[i].Patch.Apply(all[i].Prior)})
						}
					}
					check(fmt.Sprintf("in the order %v, with writes %t", order, writes), verdicts)
				}
			}
			for range 50 {
				check("concurrently", checkConcurrently(t, NewGate(t, c.node.Node(), c.policy), changes()))
			}
		})
	}
}

func failingRules(verdicts []policy.Verdict) string {
	var names []string
	for _, v := range verdicts {
		if v.Fails {
			names = append(names, v.Rule.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// orders lists every order of the numbers below n.
func orders(n int) (all [][]int) {
	if n == 0 {
		return [][]int{nil}
	}
	for _, shorter := range orders(n - 1) {
		for i := range n {
			all = append(all, slices.Insert(slices.Clone(shorter), i, n-1))
		}
	}
	return all
}

func checkConcurrently(t *testing.T, gate Gate, changes []*review.Change) []policy.Verdict {
	verdicts := make([][]policy.Verdict, len(changes))
	var wg sync.WaitGroup
	for i, c := range changes {
		wg.Go(func() {
			var err error
			if verdicts[i], err = gate.Check(t.Context(), c); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	return slices.Concat(verdicts...)
}
