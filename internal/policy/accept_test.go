package policy_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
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
			east := func() time.Time { return clock.In(time.FixedZone("east", 14*3600)) }
			gate := Gate{Gate: review.NewGate(Closed.Node(), east, MustPolicy(t, expiring(date)))}
			v := gate.Plan(t, Closed.Updates(Objects{"t/p": ""})...)[0]
			if Holds(t, Acceptance(v), want); v.Fails != clock.Equal(end) {
				t.Errorf("with %q, at %s it fails: %t", date, clock, v.Fails)
			}
		}
	}
}

func TestAnAmbiguousExpiryIsRefusedWithTheFormToUse(t *testing.T) {
	for _, date := range []string{"01/02/2027", "01-02-2027", "27-01-31", "1.2.2027", "2027-02-30", "2027-01", "2027-01-31T12:00:00", "14d", ""} {
		_, err := ParsePolicy("policy.hcl", expiring(date))
		Holds(t, fmt.Sprint(err), "line 2", `as in "2027-01-31"`)
	}
}

func TestSettingsNarrowAnAcceptedChange(t *testing.T) {
	node := Objects{"t/p": "text hard=2d"}.Node()
	for settings, want := range map[string]Says{
		`["description"]`:              {`for only "description"`, `settings = ["retention.hard_ttl"]`, "!expires"},
		`["description", "soft_ttl"]`:  {`settings = ["retention.hard_ttl"]`},
		`["description", "hard_ttl"]`:  {"accepts this.", "!settings"},
		`["Description", "retention"]`: {"accepts this.", "!settings"},
	} {
		policyText := fmt.Sprintf("fail_on = [\"warning\"]\naccept \"changed\" \"t\" { settings = %s }", settings)
		v := VerdictsOf(Drift(t, node, node.Snapshot(), policyText, Objects{"t/p": "hard=1d"}.State()))[0]
		Holds(t, Acceptance(v)+BlocksOf(v), want...)
	}
}

func TestKindsNarrowAnAccept(t *testing.T) {
	const policyText = "fail_on = [\"warning\"]\naccept \"destroyed\" \"t/p\" { kinds = [\"Subscriptions\"] }"
	for id, want := range map[string]bool{"t/p/c/x/s": false, "t/p/c/x": true, "t/pp/c/x/s": true} {
		if got := policy.AnyFails(NewGate(t, Objects{}.Node(), policyText).Plan(t, Destroy(id))); got != want {
			t.Errorf("destroying %s fails: %t", id, got)
		}
	}
}

func TestAFindingIsAcceptedOnlyWhenEveryTopicIsCovered(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/p/d/x": "", "t/q/c/x": "", "t/q/d": "hard=30d", "t/q/d/x": ""}
	accept := func(id, ttl string) string {
		return "accept \"retention-shortened\" \"" + id + "\" {\n  ttl     = \"" + ttl + "\"\n  expires = \"2030-01-15\"\n  reason  = \"why\"\n}\n"
	}
	for policyText, want := range map[string]string{
		"":                  accept("t/p", "7d") + accept("t/q/c", "7d"),
		accept("t/p", "7d"): accept("t/q/c", "7d"),
		accept("t", "8d"):   accept("t/p", "7d") + accept("t/q/c", "7d"),
		accept("t/q", "1d") + accept("t/p/c/x", "1w"): accept("t/p/d", "7d"),
		accept("t", "7d"):                      "",
		`fail_on = ["topics-opened", "error"]`: "",
		`fail_on = []`:                         "",
	} {
		v := NewGate(t, node.Node(), policyText).Plan(t, node.Updates(Objects{"t": "hard=7d"})...)[0]
		if got := BlocksOf(v); got != want || v.Fails != (want != "") {
			t.Errorf("under:\n%s\nit fails (%t) with:\n%s\nwant:\n%s", policyText, v.Fails, got, want)
		}
	}
}

func TestANoteListsOnlyTheBlocksThatAreKnownToBeDead(t *testing.T) {
	policyText := `accept "undeclared" "t/p/c/y" {}
		accept "changed" "t/p" {}
		accept "missing" "t/q" {}
		accept "changed" "t/p/c" { kinds = ["component"] }
		accept "topics-opened" "t" {}
		accept "changed" "elsewhere" {}
		` + expiring("2029-12-31") + expiring("2030-01-01")
	node := Objects{"t/p/c/y": ""}.Node()
	for name, c := range map[string]struct {
		quick  bool
		scopes []andyx.Path
		says   Says
	}{
		"all":     {false, nil, Says{"5 accept blocks", `line 2: accept "changed" "t/p" matched nothing`, "line 3", "line 4", "line 6", "line 7"}},
		"quick":   {true, nil, Says{"2 accept blocks", "line 4", "line 7"}},
		"a scope": {false, []andyx.Path{At("t/p")}, Says{"3 accept blocks", "!line 3"}},
	} {
		t.Run(name, func(t *testing.T) {
			declared, err := drift.NewDeclared(node.NodeInfo, tfstate.FailOthers, []*drift.State{Objects{}.State()}, c.scopes)
			if err != nil {
				t.Fatal(err)
			}
			result, err := drift.Compare(t.Context(), node, drift.Options{PlanRules: review.PlanRules(), Policy: MustPolicy(t, policyText), Now: Now, Quick: c.quick}, declared, node.Snapshot())
			if err != nil || result.Fails() {
				t.Fatal(result, err)
			}
			Holds(t, result.Notes[len(result.Notes)-1].String(), c.says...)
		})
	}
	report := Audit(t, node, policyText)
	Holds(t, report.Notes[len(report.Notes)-1].String(), "1 accept block:", "line 7", "expired after 2029-12-31")
}

func TestAMessageNamesTheBlockThatComesClosest(t *testing.T) {
	node := Objects{}.Node()
	node.NodeInfo.Fingerprint = "0123456789ab"
	const elsewhere = "accept \"destroyed\" \"t/p/c/x\" {\nnode = \"ba9876543210\"\nexpires = \"2020-01-01\"\nreason = \"r\"\n}\n"
	const here = "accept \"destroyed\" \"t\" {\nexpires = \"2021-01-01\"\nreason = \"r\"\n}\n"
	Holds(t, Acceptance(Review(t, node, elsewhere+here, Destroy("t/p/c/x")).Verdicts[0]), "expired after 2021-01-01", "!2020")
	Holds(t, Acceptance(Review(t, node, elsewhere, Destroy("t/p/c/x")).Verdicts[0]), "only for the node", "!expired")
}

func TestATokensOwnBlockIsNearerThanItsLevels(t *testing.T) {
	revoke := HeldChange(review.Delete)
	policyText := "accept \"token-revoked\" \"t\" {}\naccept \"token-revoked\" \"" + revoke.Prior.ID() + "\" { reason = \"its own\" }"
	node := Objects{revoke.Prior.Scope.ID(): "auth"}.Node().Holding(andyx.Token{TokenID: revoke.Prior.TokenID, Grant: revoke.Prior.Grant, Active: true})
	v := ReviewTokens(t, node, policyText, []*review.TokenChange{revoke}).Verdicts[0]
	if len(v.AcceptedBy) != 1 || v.AcceptedBy[0].Reason != "its own" {
		t.Errorf("%s is accepted by %v", v.Summary, v.AcceptedBy)
	}
}
