package acctest

import "testing"

type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Fatalf(string, ...any) { r.failed = true }

func TestEmptyPassesOnlyOnAPlanThatSucceededWithNothingToDo(t *testing.T) {
	const summary = `{"type":"change_summary"}`
	for output, c := range map[string]struct {
		code  int
		empty bool
	}{
		summary:                       {0, true},
		summary + " ":                 {1, false},
		"":                            {0, false},
		"panic: the provider crashed": {0, false},
		`{"diagnostic":{"severity":"error"}}` + summary: {0, false},
		`{"type":"planned_change"}` + summary:           {0, false},
	} {
		r := &recorder{TB: t}
		if parseResult(r, c.code, output).Empty(); r.failed == c.empty {
			t.Errorf("status %d with %q: Empty failed is %t", c.code, output, r.failed)
		}
	}
}
