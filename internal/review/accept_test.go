package review

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

func expiring(date string) string {
	return fmt.Sprintf("accept \"topics-opened\" \"t\" {\nexpires = %q\nreason = \"why\"\n}\n", date)
}

func TestABlockCountsUntilItsLastMomentInUTC(t *testing.T) {
	midnight := time.Date(2030, 2, 4, 0, 0, 0, 0, time.UTC)
	for date, end := range map[string]time.Time{
		"2030-02-03": midnight, " 2030-2-3 ": midnight, "20300203": midnight,
		"2030-02-03T12:00:00Z": midnight.Add(-12 * time.Hour), "2030-02-04t02:00:00+02:00": midnight,
	} {
		for clock, want := range map[time.Time]string{end.Add(-time.Second): "The policy accepts this.", end: `"policy.hcl" line 1 would accept this, but it expired`} {
			o := Options{Node: closed.node(), Now: func() time.Time { return clock.In(time.FixedZone("east", 14*3600)) }}
			f := NewGate(o, mustPolicy(t, expiring(date))).plan(t, closed.updates(objects{"t/p": ""})...)[0]
			if holds(t, f.Acceptance(), want); f.Fails != clock.Equal(end) {
				t.Errorf("with %q, at %s it fails: %t", date, clock, f.Fails)
			}
		}
	}
}

func TestAnAmbiguousExpiryIsRefusedWithTheFormToUse(t *testing.T) {
	for _, date := range []string{"01/02/2027", "01-02-2027", "27-01-31", "1.2.2027", "2027-02-30", "2027-01", "2027-01-31T12:00:00", "14d", ""} {
		_, err := parsePolicy("policy.hcl", []byte(expiring(date)), Danger)
		holds(t, fmt.Sprint(err), "line 2", `as in "2027-01-31"`)
	}
}

func TestTheBlockForALockOutCoversOnlyThatLevelsToken(t *testing.T) {
	var node objects
	block := blocksOf(reviewAll(t, node.node(), "", node.updates(objects{"t": "auth"})...).Findings...)
	holds(t, block, `token   = "t"`, `expires = "2030-01-15"`)
	for policy, failing := range map[string]string{block: "t/p auth, t inactive", `accept "clients-locked-out" "t" {}`: ""} {
		for _, to := range [][2]string{{"t", "auth"}, {"t/p", "auth"}, {"t", "inactive"}} {
			if got := reviewAll(t, node.node(), policy, node.updates(objects{to[0]: to[1]})...).Fails(); got != strings.Contains(failing, to[0]+" "+to[1]) {
				t.Errorf("%q fails (%t) under:\n%s", to, got, policy)
			}
		}
	}
}

func TestSettingsNarrowAnAcceptedChange(t *testing.T) {
	node := objects{"t/p": "text hard=2d"}.node()
	for settings, want := range map[string]says{
		`["description"]`:              {`for only "description"`, `settings = ["retention.hard_ttl"]`, "!expires"},
		`["description", "soft_ttl"]`:  {`settings = ["retention.hard_ttl"]`},
		`["description", "hard_ttl"]`:  {"accepts this.", "!settings"},
		`["Description", "retention"]`: {"accepts this.", "!settings"},
	} {
		policy := fmt.Sprintf("fail_on = [\"warning\"]\naccept \"changed\" \"t\" { settings = %s }", settings)
		f := driftOf(t, node, node.snapshot(), policy, objects{"t/p": "hard=1d"}.state()).Findings[0]
		holds(t, f.Acceptance()+blocksOf(f), want...)
	}
}

func TestANoteListsOnlyTheBlocksThatAreKnownToBeDead(t *testing.T) {
	policy := `accept "undeclared" "t/p/c/y" {}
		accept "changed" "t/p" {}
		accept "missing" "t/q" {}
		accept "changed" "t/p/c" { kinds = ["component"] }
		accept "topics-opened" "t" {}
		accept "changed" "elsewhere" {}
		` + expiring("2029-12-31") + expiring("2030-01-01")
	node := objects{"t/p/c/y": ""}.node()
	for name, c := range map[string]struct {
		quick  bool
		scopes []andyx.Path
		says   says
	}{
		"all":     {false, nil, says{"4 accept blocks", `line 2: accept "changed" "t/p" matched nothing`, "line 3", "line 4", "line 7"}},
		"quick":   {true, nil, says{"2 accept blocks", "line 4", "line 7"}},
		"a scope": {false, []andyx.Path{at("t/p")}, says{"3 accept blocks", "!line 3"}},
	} {
		t.Run(name, func(t *testing.T) {
			declared, err := NewDeclared(node.info, FailOthers, []*State{objects{}.state()}, c.scopes)
			if err != nil {
				t.Fatal(err)
			}
			result, err := Drift(t.Context(), DriftOptions{Options: options(t, node, policy), Quick: c.quick}, declared, node.snapshot())
			if err != nil || result.Fails() {
				t.Fatal(result, err)
			}
			holds(t, result.Notes[len(result.Notes)-1], c.says...)
		})
	}
	report, err := Audit(t.Context(), options(t, node, policy), node.snapshot())
	if err != nil {
		t.Fatal(err)
	}
	holds(t, report.Notes[len(report.Notes)-1], "1 accept block:", "line 7", "expired after 2029-12-31")
}
