package format

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

var listed = prose.New("First.").And(prose.List("A list:", "one", "  two"))

func TestTextIsLaidOutByItsStructure(t *testing.T) {
	for name, c := range map[string]struct {
		text            prose.Text
		plain, markdown string
	}{
		"a list":               {listed, "  First.\n\n  A list:\n    one\n      two", "First.\n\nA list:\n\n```text\none\n  two\n```"},
		"a long sentence":      {prose.New("aaaa bbbb cccc dddd eeee"), "  aaaa bbbb cccc\n  dddd eeee", "aaaa bbbb cccc dddd eeee"},
		"a long line":          {prose.List("Run:", "aaaa bbbb cccc dddd eeee"), "  Run:\n    aaaa bbbb cccc dddd eeee", "Run:\n\n```text\naaaa bbbb cccc dddd eeee\n```"},
		"a break is no markup": {prose.New("a\n  b"), `  a\n  b`, `a\\n  b`},
		"users' text":          {prose.New(`"@all" *x*`), `  "@all" *x*`, "`@all` \\*x\\*"},
		"a fence in a line":    {prose.List("A:", "```"), "  A:\n    ```", "A:\n\n````text\n```\n````"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := (Style{Width: 20}).layOut(indent, c.text); got != c.plain {
				t.Errorf("text: got %q, want %q", got, c.plain)
			}
			if got := markdownText(c.text); got != c.markdown {
				t.Errorf("Markdown: got %q, want %q", got, c.markdown)
			}
		})
	}
}

func TestALongListIsShortenedUnlessThatSavesNoLine(t *testing.T) {
	for lines, last := range map[int]string{1: "x", shownLines: "x", shownLines + 1: "and 2 more; see all", 100: "and 89 more; see all"} {
		text := prose.List("A list:", slices.Repeat([]string{"x"}, lines)...)
		got := shortenLists(text, "see all")[0].Lines
		if len(got) != min(lines, shownLines) || got[len(got)-1] != last || text[0].Lines[lines-1] != "x" {
			t.Errorf("%d lines: got %q", lines, got)
		}
	}
}

func TestNoCountOfTopicsIsGivenAsZeroForALevelThatMayHoldSome(t *testing.T) {
	one := []andyx.Path{at("t/p/c/x")}
	for _, c := range []struct {
		effect        finding.Effect
		count, number string
	}{
		{finding.Effect{Path: at("t/p/c")}, "0 topics", "0"},
		{finding.Effect{Path: at("t/p/c"), Topics: one}, "1 topic", "1"},
		{finding.Effect{Path: at("t/p/c"), Topics: one, Unlisted: true}, "1 or more topics", "1 or more"},
		{finding.Effect{Path: at("t/p"), Unlisted: true}, "may hold topics", "not known"},
	} {
		if r := (row{Effect: c.effect}); r.count() != c.count || r.number() != c.number {
			t.Errorf("%+v: got %q and %q", c.effect, r.count(), r.number())
		}
	}
}

func TestTwoUnknownValuesAreNotShownAsOneThatStays(t *testing.T) {
	kept := andyx.Chain{{Path: at("t")}}
	for want, effect := range map[string]finding.Effect{
		"Effective value: kept for ever.":          {},
		"Before: kept for ever. After: not known.": {AfterUnknown: true},
		"Before: not known. After: kept for ever.": {BeforeUnknown: true},
		"Before: not known. After: not known.":     {BeforeUnknown: true, AfterUnknown: true},
	} {
		effect.Path, effect.Before, effect.After, effect.Harms = at("t"), kept, kept, []harm.Harm{{}}
		e := entry{rows: []row{{Effect: effect}}}
		if got := e.plainDetail()[0].Sentences; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		e.Rule, e.Policy, e.Open = &finding.Rule{}, &policy.Policy{}, effect.Harms
		o := &output{wording: reviewWording, Style: Style{Format: Text, Width: 80}, policy: e.Policy, entries: []entry{e}}
		if text := string(o.render()); !strings.Contains(text, "After:") || strings.Contains(text, "Before:") != strings.Contains(want, "Before:") {
			t.Errorf("the text does not agree with %q:\n%s", want, text)
		}
	}
}
