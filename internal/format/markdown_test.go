package format

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
)

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	for name, c := range map[string]struct{ sentence, want string }{
		"a quoted id":                {`tenant "a_b*c"`, "tenant `a_b*c`"},
		"a command":                  {"Run `terraform apply`.", "Run `terraform apply`."},
		"a value in HCL":             {`Set ttl = "7d".`, "Set ttl = `\"7d\"`."},
		"a quote in a name":          {`"a\"b" and "c"`, "`a\\\"b` and `c`"},
		"backticks in a name":        {"\"a``b\"", "``` a``b ```"},
		"an empty name":              {`""`, "`  `"},
		"a link in a name":           {`"[a](b)"`, "`[a](b)`"},
		"a quote that is not closed": {`"<b> @all [a](b)`, "\"\\<b\\> @\u200ball \\[a\\](b)"},
		"an underscore in a word":    {"hard_ttl or _this_", `hard_ttl or \_this\_`},
		"a control character":        {"a\x1b[2J", `a\\x1b\[2J`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := inline(c.sentence); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAPipeInCodeDoesNotEndACell(t *testing.T) {
	if got, want := tableRow(code("a|b"), "1"), "| `a\\|b` | 1 |"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryItemIsShownFoldedOrCounted(t *testing.T) {
	long := strings.Repeat("x", listBytes/10-1)
	for name, c := range map[string]struct {
		items []string
		want  string
	}{
		"a few":        {slices.Repeat([]string{"x"}, unfolded), "********"},
		"one too many": {slices.Repeat([]string{"x"}, unfolded+1), "********\n\n" + details("1 more row", "*")},
		"too long": {
			slices.Repeat([]string{long}, 13), "********\n\n" + details("2 more rows", "**") + "\n\nLeft out: 3 more rows. " + seeJSON,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := folded(c.items, "row", func(items []string) string { return strings.Repeat("*", len(items)) }); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyTheOwnersThatAFindingConcernsAreMentioned(t *testing.T) {
	concerning := func(severity finding.Severity, asked, clientOwner string) []entry {
		return []entry{{Verdict: policy.Verdict{Finding: finding.Finding{Severity: severity}, Asked: []string{asked}, ClientOwners: []string{clientOwner}}}}
	}
	for name, c := range map[string]struct {
		output *output
		want   string
	}{
		"a blocking danger":        {&output{blocking: concerning(finding.Danger, "@acme/shop", "@acme/billing")}, "@acme/billing, @acme/shop"},
		"a blocking warning":       {&output{blocking: concerning(finding.Warning, "@acme/shop", "@acme/billing")}, "@acme/shop"},
		"an accepted danger":       {&output{accepted: concerning(finding.Danger, "@acme/shop", "@acme/billing")}, "@acme/billing"},
		"a warning that passes":    {&output{lesser: concerning(finding.Warning, "@acme/shop", "@acme/billing")}, ""},
		"one owner of both":        {&output{blocking: concerning(finding.Danger, "@acme/shop", "@acme/shop")}, "@acme/shop"},
		"a name that is no handle": {&output{blocking: concerning(finding.Warning, "<b>@all", "")}, "`<b>@all`"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.TrimPrefix(c.output.mentions(), "The findings affect what these own: "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
