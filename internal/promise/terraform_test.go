package promise

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

// terraform is a team that uses the real CLI.
type terraform struct {
	*acctest.CLI
	t         testing.TB
	resources []*resource
}

func (w terraform) plan() []byte {
	var before, after []string
	args := []string{"-out=tfplan"}
	for _, r := range w.resources {
		if r.before != nil {
			before = append(before, r.hcl(w.t, r.before), fmt.Sprintf("import {\n  to = %s\n  id = %q\n}", r.address(), r.importID()))
		}
		if r.after != nil {
			after = append(after, r.hcl(w.t, r.after))
		}
		if r.replace {
			args = append(args, "-replace="+r.address())
		}
	}
	w.Configure(before...).Apply().OK()
	w.Configure(after...).Plan(args...).OK()
	return w.show("tfplan")
}

func (w terraform) apply(policyFile string, _ func()) (refused []refusal) {
	w.Setenv("ANDYX_POLICY_FILE", policyFile)
	result := w.Run("apply", "-json", "tfplan")
	for _, d := range result.Errors {
		i := slices.IndexFunc(w.resources, func(r *resource) bool { return r.address() == d.Address })
		if i < 0 {
			w.t.Fatal(d)
		}
		refused = append(refused, refusal{w.resources[i], d.Summary, d.Detail})
	}
	if refused == nil {
		result.OK()
	}
	return refused
}

func (w terraform) state() []byte { return w.show() }

func (w terraform) show(args ...string) []byte {
	output, err := w.Command(w.t.Context(), append([]string{"show", "-json"}, args...)...).Output()
	check(w.t, err)
	return output
}
