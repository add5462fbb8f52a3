package reviewtest

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/policy"
)

// Says is fragments that a text holds, or with "!" before them, does not.
type Says = []string

// Holds checks a text against fragments, as in Says.
func Holds(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if absent, isAbsent := strings.CutPrefix(fragment, "!"); strings.Contains(text, absent) == isAbsent {
			t.Errorf("%q does not hold for:\n%s", fragment, text)
		}
	}
}

// Expect checks the verdicts, which want lists in order as "rule id, rule id", and the fragments of their text.
func Expect(t *testing.T, verdicts []policy.Verdict, want string, fragments ...string) {
	t.Helper()
	var got []string
	var text string
	for _, v := range verdicts {
		got = append(got, v.Rule.Name+" "+v.Path.ID())
		text += v.Summary + "\n" + Explanation(v) + "\n"
	}
	if slices.Sort(got); strings.Join(got, ", ") != want {
		t.Fatalf("found %q, want %q:\n%s", got, want, text)
	}
	Holds(t, text, fragments...)
}

// Explanation is what a provider shows of a verdict, without the way to accept it.
func Explanation(v policy.Verdict) string {
	v.Fails, v.Proposals = false, nil
	_, detail := format.Diagnostic(v, "")
	return detail
}

// Acceptance is the part of the explanation that says what the policy accepts.
func Acceptance(v policy.Verdict) string {
	v.Detail, v.Effects = nil, nil
	return Explanation(v)
}

// BlocksOf is the blocks that the verdicts propose, each with a reason filled in.
func BlocksOf(verdicts ...policy.Verdict) (text string) {
	for _, v := range verdicts {
		for _, b := range v.Proposals {
			text += WithReason(b)
		}
	}
	return text
}

// WithReason is a proposed block as a user would paste it.
func WithReason(b policy.Proposal) string {
	return strings.Replace(b.String(), `= ""`, `= "why"`, 1) + "\n"
}
