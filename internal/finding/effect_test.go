package finding_test

import (
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	. "terraform-provider-andyx/internal/reviewtest"
)

func chainOf(levels Objects, id string) (chain andyx.Chain) {
	for _, p := range At(id).Lineage() {
		chain = append(chain, andyx.Object{Path: p, Settings: SettingsOf(p.ID(), levels[p.ID()])})
	}
	return chain
}

func TestAFindingsPlaceIsTheLowestLevelThatHoldsItsEffects(t *testing.T) {
	for want, components := range map[string][]string{"t/p/c": {"t/p/c"}, "t/p": {"t/p/c", "t/p/d"}, "t": {"t/p/c", "t/q/c"}} {
		var f finding.Finding
		for _, id := range components {
			f.Effects = append(f.Effects, finding.Effect{Path: At(id)})
		}
		if got := f.Place().ID(); got != want {
			t.Errorf("%q: got %q, want %q", components, got, want)
		}
	}
}

func TestAnOverrideIsALowerRetentionThatStaysAsItIs(t *testing.T) {
	own := Objects{"t": "hard=9d", "t/p": "hard=5d"}
	for name, c := range map[string]struct {
		aspect        finding.Aspect
		before, after Objects
		want          []string
	}{
		"a product's own, once for its components": {finding.Retention, own, Objects{"t": "hard=1d", "t/p": "hard=5d"}, []string{"t/p"}},
		"one that changes too":                     {finding.Retention, own, Objects{"t": "hard=1d", "t/p": "hard=6d"}, nil},
		"the subject's own":                        {finding.Retention, Objects{"t": "hard=9d"}, Objects{"t": "hard=9d"}, nil},
		"under a finding about access":             {finding.Access, own, own, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := finding.Finding{Subject: finding.Object(finding.Resource{}, At("t")), Aspect: c.aspect}
			for _, id := range []string{"t/p/c", "t/p/d"} {
				f.Unaffected = append(f.Unaffected, finding.Effect{Path: At(id), Before: chainOf(c.before, id), After: chainOf(c.after, id)})
			}
			var got []string
			for _, override := range f.Overrides() {
				got = append(got, override.Source.ID())
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
