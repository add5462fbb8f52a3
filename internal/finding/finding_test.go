package finding_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	. "terraform-provider-andyx/internal/reviewtest"
)

func TestAFindingsHarmsLieWhereItsEffectIs(t *testing.T) {
	topics, day := []andyx.Path{At("t/p/c/x"), At("t/p/c/y")}, []harm.Harm{{ShortTTL: andyx.Keep(andyx.Day)}}
	level, token := finding.Object(finding.Resource{}, At("t/p")), finding.TokenOf(finding.Resource{}, Held.TokenID)
	for name, c := range map[string]struct {
		finding finding.Finding
		want    string
	}{
		"its subject":                {finding.Finding{Subject: level}, "t/p none"},
		"its topics":                 {finding.Finding{Subject: level, Topics: topics, Harms: day}, "t/p/c/x 1d, t/p/c/y 1d"},
		"a token and its topics":     {finding.Finding{Subject: token, Topics: topics[:1]}, "t/p none, t/p/c/x none"},
		"harms with their own scope": {finding.Finding{Subject: level, Topics: topics, Harms: []harm.Harm{{Scope: At("t/q")}}}, "t/q none"},
		"an effect":                  {finding.Finding{Effects: []finding.Effect{{Path: At("t/p/c"), Topics: topics[:1], Harms: day}}}, "t/p/c/x 1d"},
		"an effect without topics":   {finding.Finding{Effects: []finding.Effect{{Path: At("t/p/c"), Harms: day}}}, "t/p/c 1d"},
		"topics that are not listed": {
			finding.Finding{Effects: []finding.Effect{{Path: At("t/p/c"), Topics: topics[:1], Unlisted: true, Harms: day}}}, "t/p/c 1d, t/p/c/x 1d",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.finding.Rule = &finding.Rule{Name: "rule"}
			var got []string
			for _, h := range c.finding.ScopedHarms() {
				got = append(got, fmt.Sprint(h.Scope.ID(), " ", h.ShortTTL))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestEachArgumentOfAFindingIsAHarmOfItsOwnInEachScope(t *testing.T) {
	for name, c := range map[string]struct {
		harms []harm.Harm
		want  []string
	}{
		"without harms": {nil, []string{"t active", "t name"}},
		"in two scopes": {[]harm.Harm{{Scope: At("t/p")}, {Scope: At("t/q")}}, []string{"t/p active", "t/p name", "t/q active", "t/q name"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := finding.Finding{Rule: &finding.Rule{}, Subject: finding.Object(finding.Resource{}, At("t")), Harms: c.harms}
			f = f.Concerning(andyx.SettingActive, andyx.SettingName, andyx.SettingActive)
			var got []string
			for _, h := range f.ScopedHarms() {
				got = append(got, fmt.Sprint(h.Scope.ID(), " ", h.Setting))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnAspectSaysWhatApplies(t *testing.T) {
	for words, want := range map[[2]string]string{
		{"", ""}:                    "kept for ever; open to any client",
		{"hard=9d auth", "soft=1d"}: `soft 1d, no hard TTL, from "t/p"; a token of "t"`,
		{"hard=9d auth", "auth"}:    `hard 9d, from "t"; a token of "t" and of "t/p"`,
		{"inactive", "auth"}:        "kept for ever; tenant inactive",
	} {
		chain := andyx.Chain{{Path: At("t"), Settings: SettingsOf("t", words[0])}, {Path: At("t/p"), Settings: SettingsOf("t/p", words[1])}}
		if got := finding.Retention.Describe(chain) + "; " + finding.Access.Describe(chain); got != want {
			t.Errorf("%q: got %q, want %q", words, got, want)
		}
	}
}

func TestARuleGivesItsSeverityOnlyToAFindingWithoutOne(t *testing.T) {
	rule := &finding.Rule{Severity: finding.Danger}
	for own, want := range map[finding.Severity]finding.Severity{0: finding.Danger, finding.Warning: finding.Warning, finding.Error: finding.Error} {
		if got := rule.Claim([]finding.Finding{{Severity: own}})[0]; got.Rule != rule || got.Severity != want {
			t.Errorf("with %q: got %q", own, got.Severity)
		}
	}
}

func TestTheLinesOfSettingsQuoteNothingSensitive(t *testing.T) {
	settings := []finding.SettingChange{
		{Name: andyx.SettingActive, Before: andyx.Flag(true), After: andyx.Flag(false)},
		{Name: andyx.SettingDescription, After: andyx.Text("secret"), Sensitive: true},
	}
	for resource, expected := range map[finding.Resource]string{{}: "by default", {Address: "the.tenant"}: "in the state"} {
		f := finding.Finding{Subject: finding.Object(resource, At("t")), Settings: settings}
		if got, want := strings.Join(f.SettingLines(), "; "), "active: true "+expected+", false on the node; description differs"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
