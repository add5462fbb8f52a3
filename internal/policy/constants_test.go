package policy_test

import (
	"strings"
	"testing"

	. "terraform-provider-andyx/internal/reviewtest"
)

func TestAPolicyThatIsNotConstantIsRefused(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 10_000) }
	for name, c := range map[string]struct{ text, want string }{
		"brackets":        {"fail_on = " + many("[") + many("]"), "nested too deep"},
		"blocks":          {many("a {") + many("}"), "nested too deep"},
		"parentheses":     {"fail_on = " + many("(") + many(")"), "only constants"},
		"negations":       {"fail_on = " + many("!") + "true", "only constants"},
		"nested for":      {"fail_on = " + strings.Repeat("[for a in [1, 2, 3] : ", 5) + `"danger"]]]]]`, "nested too deep"},
		"a list of lists": {`fail_on = [["danger"]]`, "a list in a block"},
		"a huge number":   {`accept "renamed" "t" { reason = 1e999999999 }`, "only constants"},
		"an index chain":  {`fail_on = ["danger"]` + many("[0]"), "only constants"},
		"attributes":      {"fail_on = a" + many(".a"), "only constants"},
		"a template":      {`fail_on = ["${"danger"}"]`, `write "$${"`},
		"a directive":     {`fail_on = ["%{ if true }danger%{ endif }"]`, "only constants"},
		"a variable":      {`fail_on = [danger]`, "in quotes"},
	} {
		if _, err := ParsePolicy("policy.hcl", c.text); err == nil || !strings.Contains(err.Error(), "policy.hcl line 1: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.300v, want %q", name, err, c.want)
		}
	}
}

func TestEverySpellingOfAConstantIsRead(t *testing.T) {
	for value, want := range map[string]string{
		`"$${a} %%{b} 5% $ [(" // why`: "${a} %{b} 5% $ [(",
		`/* why */ "a\n\u00e9"`:        "a\né",
		"<<EOT\n[a] $${b}\nEOT":        "[a] ${b}",
		"<<-EOT\n  a\n  b\n  EOT":      "a\nb",
		"1234":                         "1234",
	} {
		parsed := MustPolicy(t, "accept renamed t {\nreason = "+value+"\nkinds = [ # which\n\"topic\",\n]\n}")
		if got := parsed.Accepts[0].Reason; got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestACommentEndsAtAnyKindOfLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		policyText := strings.Join([]string{"# comment", `require "t" {`, "token = true", "}"}, end)
		Expect(t, NewGate(t, Objects{}.Node(), policyText).Plan(t, Create("t/p/new", "")), "token-required t/p/new")
	}
}
