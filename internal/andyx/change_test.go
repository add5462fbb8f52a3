package andyx

import "testing"

func TestMergeChangesOnlyWhatThePlanChanges(t *testing.T) {
	ttls := func(soft, hard TTL) Settings { return Settings{Retention: Retention{Keep(soft), Keep(hard)}} }
	onlySoft, onlyHard := Settings{Retention: Retention{Soft: Keep(1)}}, Settings{Retention: Retention{Hard: Keep(30)}}
	for name, c := range map[string]struct {
		planned, current, merged Settings
		conflicts                string
	}{
		"another setting changed":  {ttls(2, 30), ttls(1, 40), ttls(2, 40), ""},
		"it is as planned already": {ttls(2, 30), ttls(2, 30), ttls(2, 30), ""},
		"a third value":            {ttls(2, 30), ttls(3, 30), ttls(2, 30), "retention.soft_ttl from 1m to 3m"},
		"soft would exceed hard":   {ttls(20, 30), ttls(1, 2), ttls(20, 2), "retention.hard_ttl from 30m to 2m"},
		"no TTL would be left":     {onlyHard, onlySoft, Settings{}, "retention.hard_ttl from 30m to none"},
		"no TTL is planned":        {Settings{}, onlySoft, Settings{}, ""},
	} {
		if merged, conflicts := Merge(Tenant, ttls(1, 30), c.planned, c.current); merged != c.merged || conflicts.String() != c.conflicts {
			t.Errorf("%s: got %s with the conflicts %q", name, merged.Retention, conflicts)
		}
	}
}
