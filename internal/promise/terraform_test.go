package promise

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

// terraform is a team that uses the real CLI.
type terraform struct {
	*acctest.CLI
	t         testing.TB
	resources []*resource
	adopts    bool
}

func (w terraform) plan() ([]byte, []refusal) {
	provider := fmt.Sprintf("provider \"andyx\" {\n  adopt_existing = %t\n}\n", w.adopts)
	before, after, args := []string{provider}, []string{provider}, []string{"-out=tfplan"}
	for _, r := range w.resources {
		if r.wasHeld() {
			before = append(before, r.hcl(w.t, r.before, r.refersToParent() && r.parent.wasHeld()), r.importBlock())
		}
		if r.after != nil {
			after = append(after, r.hcl(w.t, r.after, r.refersToParent()))
		}
		if r.standing == imported {
			after = append(after, r.importBlock())
		}
		if r.replace {
			args = append(args, "-replace="+r.address())
		}
	}
	w.Setenv("ANDYX_WARN_ONLY", "true")
	w.Configure(before...).Apply().OK()
	for _, r := range w.resources {
		if r.standing == tainted {
			w.Run("taint", r.address()).OK()
		}
	}
	if refused := w.refusals(w.Configure(after...).Plan(args...)); refused != nil {
		return nil, refused
	}
	return w.show("tfplan"), nil
}

func (w terraform) apply(p providerBlock, _ func()) []refusal {
	w.Setenv("ANDYX_POLICY_FILE", p.policyFile)
	w.Setenv("ANDYX_WARN_ONLY", fmt.Sprint(p.warnOnly))
	return w.refusals(w.Run("apply", "-json", "tfplan"))
}

func (w terraform) refusals(result acctest.Result) (refused []refusal) {
	for _, d := range result.Errors {
		i := slices.IndexFunc(w.resources, func(r *resource) bool { // the error of a destroy has no address
			return r.address() == d.Address || d.Address == "" && r.wasHeld() && strings.Contains(d.Summary, strconv.Quote(r.importID()))
		})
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

func (r *resource) importBlock() string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %q\n}", r.address(), r.importID())
}

func isTTL(argument string) bool { return strings.HasSuffix(argument, "_ttl") }

// hcl writes one of the resource's two blocks.
func (r *resource) hcl(t testing.TB, b *block, refers bool) string {
	var lines, ttls []string
	var source string
	for name, value := range r.arguments(b) {
		text := string(encode(t, value))
		if name == b.unknown {
			source = fmt.Sprintf("resource \"terraform_data\" %q { input = %s }\n", r.label, text)
			text = "terraform_data." + r.label + ".output"
		}
		if isTTL(name) {
			ttls = append(ttls, name+" = "+text)
		} else {
			lines = append(lines, name+" = "+text)
		}
	}
	if ttls != nil {
		lines = append(lines, "retention = { "+joinSorted(ttls, ", ")+" }")
	}
	if r.createsFirst {
		lines = append(lines, "lifecycle { create_before_destroy = true }")
	}
	if refers {
		lines = append(lines, r.parentArgument()+" = "+r.parent.address()+".id")
	} else if r.parent != nil {
		lines = append(lines, fmt.Sprintf("%s = %q", r.parentArgument(), r.parent.literalID()))
	}
	return fmt.Sprintf("%sresource %q %q {\n  %s\n}\n", source, r.resourceType(), r.label, joinSorted(lines, "\n  "))
}
