package review

import (
	"strings"
	"testing"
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
		if _, err := parsePolicy("policy.hcl", []byte(c.text), Danger); err == nil || !strings.Contains(err.Error(), "policy.hcl line 1: ") || !strings.Contains(err.Error(), c.want) {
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
		policy := mustPolicy(t, "accept renamed t {\nreason = "+value+"\nkinds = [ # which\n\"topic\",\n]\n}")
		if got := policy.accepts["t"][0].Reason; got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestACommentEndsAtAnyKindOfLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		policy := strings.Join([]string{"# comment", `require "t" {`, "token = true", "}"}, end)
		expect(t, newGate(t, objects{}.node(), policy).plan(t, create("t/p/new", "")), "token-required t/p/new")
	}
}

func TestAResultSaysThatThePolicyIsEmpty(t *testing.T) {
	for policy, want := range map[string]string{"": "is empty", "# comment\n": "is empty", "fail_on = []": "!is empty", `require "t" {}`: "!is empty"} {
		node := objects{}.node()
		report, err := Audit(t.Context(), options(t, node, policy), node.snapshot())
		if err != nil {
			t.Fatal(err)
		}
		for _, notes := range [][]string{report.Notes, reviewAll(t, node, policy).Notes, driftOf(t, node, node.snapshot(), policy, objects{}.state()).Notes} {
			holds(t, strings.Join(notes, "\n"), want)
		}
	}
}
