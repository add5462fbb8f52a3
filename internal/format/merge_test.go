package format

import (
	"slices"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

func at(id string) andyx.Path {
	p, _ := andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, id) // the tests' ids are valid
	return p
}

func TestFindingsAreMergedByWhatTheyHold(t *testing.T) {
	goes := &finding.Rule{Name: "goes", Severity: finding.Warning, TakesContents: true}
	plain, harmful := &finding.Rule{Name: "plain", Severity: finding.Warning}, &finding.Rule{Name: "harmful", Severity: finding.Danger}
	about := func(rule *finding.Rule, id, detail string) finding.Finding {
		return rule.Claim([]finding.Finding{finding.New(finding.Object(finding.Resource{}, at(id)), "About "+id, detail)})[0]
	}
	harming := func(id, component string) finding.Finding {
		f := about(harmful, id, "")
		f.Effects = []finding.Effect{{Path: at(component), Harms: []harm.Harm{{}}}}
		return f
	}
	differing := func(id string) finding.Finding {
		f := about(plain, id, "")
		f.Settings = []finding.SettingChange{{Name: andyx.SettingActive, Before: andyx.Flag(true), After: andyx.Flag(false)}}
		return f
	}
	for name, c := range map[string]struct {
		findings []finding.Finding
		want     []string
	}{
		"an object with its contents":   {[]finding.Finding{about(goes, "t/p/c", "a"), about(goes, "t/p", "b")}, []string{"About t/p, with 1 component in it"}},
		"another rule keeps them apart": {[]finding.Finding{about(plain, "t/p/c", "a"), about(plain, "t/p", "b")}, []string{"About t/p", "About t/p/c"}},
		"one explanation":               {[]finding.Finding{about(plain, "t/p", "a"), about(plain, "t/q", "a")}, []string{"About t/p, and 1 more like it"}},
		"in two tenants":                {[]finding.Finding{about(plain, "t/p", "a"), about(plain, "u/p", "a")}, []string{"About t/p", "About u/p"}},
		"two causes of one harm":        {[]finding.Finding{harming("t", "t/p/c"), harming("t/p", "t/p/c")}, []string{"About t"}},
		"a setting with its harm":       {[]finding.Finding{harming("t", "t/p/c"), differing("t")}, []string{"About t"}},
		"two levels that no state holds": {
			[]finding.Finding{harming("default", "default/p/c"), differing("public")}, []string{"About default", "About public"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := &output{policy: &policy.Policy{}}
			var entries []entry
			for _, v := range o.policy.Decide(c.findings, "", time.Time{}) {
				entries = append(entries, newEntry(v))
			}
			var got []string
			for _, e := range o.merge(entries) {
				got = append(got, e.Summary)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
