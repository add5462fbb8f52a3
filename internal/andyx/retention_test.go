package andyx

import "testing"

// deletes is the node's sweep for one message.
func deletes(r Retention, age TTL, consumed bool) bool {
	return r.Hard.Set && age > r.Hard.TTL || consumed && r.Soft.Set && age > r.Soft.TTL
}

func TestDeletesSoonerAgreesWithASweep(t *testing.T) {
	policies := []OptionalTTL{{}, Keep(-5), Keep(0), Keep(10), Keep(20)}
	var all []Retention
	for _, soft := range policies {
		for _, hard := range policies {
			all = append(all, Retention{soft, hard})
		}
	}
	for _, old := range all {
		for _, next := range all {
			want := false
			for _, age := range []TTL{1, 15, 25} {
				for _, consumed := range []bool{true, false} {
					want = want || deletes(next, age, consumed) && !deletes(old, age, consumed)
				}
			}
			if got := next.DeletesSoonerThan(old); got != want {
				t.Errorf("from %s to %s: got %t", old, next, got)
			}
		}
	}
}

func TestSoftMayEqualButNotExceedHard(t *testing.T) {
	if err := (Retention{Keep(Week), Keep(168 * Hour)}).Validate(); err != nil {
		t.Error(err)
	}
	wantError(t, "soft", Retention{Keep(Week), Keep(167 * Hour)}.Validate(), "soft_ttl (7d) is longer than hard_ttl (6d23h)")
}

func TestOnlyV30HasKnownLimits(t *testing.T) {
	for version, want := range map[Version]bool{
		"v3.0.0": true, "v3.0.1": true, "3.0.1-preview": true, "v3.1.0": false, "v3.01.0": false, "v13.0.0": false, "": false,
	} {
		if got := version.Limits().KeepsDeleted; got != want {
			t.Errorf("%q: got %t", version, got)
		}
	}
}

func TestEnumsReadInAnySpelling(t *testing.T) {
	for _, text := range []string{"non_resilient", "NonResilient", "non-resilient", "NON_RESILIENT"} {
		if got, err := SubscriptionModes.Parse(text); err != nil || got != NonResilient {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	_, err := AccessModes.Parse("exclusive")
	wantError(t, "exclusive", err, `use one of "single", "multiple"`)
}
