package review_test

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

func on(fingerprint andyx.Fingerprint, changes ...*review.Change) []*review.Change {
	for _, c := range InFile("plan", changes...) {
		c.Fingerprint = fingerprint
	}
	return changes
}

func TestAReviewJudgesAnotherNodesResourcesOnlyAsAsked(t *testing.T) {
	node := Objects{"t/p": "hard=30d", "t/q": "auth", "t/q/c/x": ""}
	cut := func(f andyx.Fingerprint) []*review.Change { return on(f, node.Updates(Objects{"t/p": "hard=7d"})...) }
	open := func(f andyx.Fingerprint) []*review.Change { return on(f, node.Updates(Objects{"t/q": ""})...) }
	const refused, both = "refused", "retention-shortened t/p, topics-opened t/q"
	peer := []string{"second"}
	for name, c := range map[string]struct {
		choice  tfstate.OtherNodes
		peers   []string
		changes []*review.Change
		want    string
		says    Says // in the error or the notes
	}{
		"this node":                  {tfstate.FailOthers, nil, append(cut("here"), open("")...), both, Says{"!another node"}},
		"fail":                       {tfstate.FailOthers, nil, append(cut("there"), open("here")...), refused, Says{`"the.p" in "plan"`, "!the.q", "http://first", "--other-nodes"}},
		"skip":                       {tfstate.SkipOthers, nil, append(cut("there"), open("here")...), "topics-opened t/q", Says{"Left out: 1 resource"}},
		"skip everything":            {tfstate.SkipOthers, nil, cut("there"), refused, Says{"nothing to check"}},
		"include":                    {tfstate.IncludeOthers, nil, append(cut("there"), open("here")...), both, Says{"as if on this node"}},
		"a peer":                     {tfstate.FailOthers, peer, cut("there"), refused, Says{"For a peer", "--other-nodes include"}},
		"two others":                 {tfstate.FailOthers, peer, append(cut("there"), open("yonder")...), refused, Says{`"there", "yonder"`}},
		"a peer beside this":         {tfstate.FailOthers, peer, append(cut("there"), open("here")...), refused, Says{"--other-nodes"}},
		"an included peer's destroy": {tfstate.IncludeOthers, peer, on("there", Destroy("t/p/c/x")), "destroyed t/p/c/x", nil},
	} {
		t.Run(name, func(t *testing.T) {
			o := Options(t, "")
			o.OtherNodes = c.choice
			result, err := review.Plans(t.Context(), node.Node().Named(c.peers...), o, PlanOf(c.changes...))
			if (err != nil) != (c.want == refused) {
				t.Fatalf("got the error %v, want %s", err, c.want)
			}
			if err != nil {
				Holds(t, err.Error(), c.says...)
				return
			}
			Expect(t, result.Verdicts, c.want)
			Holds(t, result.Notes.String(), c.says...)
		})
	}
}

func TestAnOfflineReviewKeepsTwoNodesApart(t *testing.T) {
	staging, prod := Objects{"t": "hard=1d", "t/p": "", "t/p/c": "", "t/p/c/x": ""}, Objects{"t": "hard=90d", "t/p": "", "t/p/c": "", "t/p/c/x": ""}
	plans := PlanOf(append(on("prod", prod.Updates(Objects{"t": "hard=7d"})...), on("staging", staging.Updates(Objects{"t": "hard=7d"})...)...)...)
	plans[0].Prior = func() ([]tfstate.Stored[andyx.Object], error) {
		return append(prod.Stored(finding.Resource{Fingerprint: "prod"}), staging.Stored(finding.Resource{Fingerprint: "staging"})...), nil
	}
	result, err := review.PlansOffline(t.Context(), Options(t, ""), plans)
	if err != nil {
		t.Fatal(err)
	}
	Expect(t, result.Verdicts, "retention-shortened t", "Before: hard 90d")
	if len(result.Topics) != 2 {
		t.Errorf("want the topic once for each node, got %v", result.Topics)
	}
}

func TestSeveralConfigurationsWithoutFingerprintsAreSaidToBeOneNode(t *testing.T) {
	for fingerprint, want := range map[andyx.Fingerprint]string{"": "on one node", "here": "!on one node"} {
		plans := []*review.Plan{{Objects: on(fingerprint, Create("t/n", "")), Providers: 2}}
		result, err := review.Plans(t.Context(), Objects{}.Node().Named(), Options(t, ""), plans)
		if err != nil {
			t.Fatal(err)
		}
		Holds(t, result.Notes.String(), want)
	}
}

func TestAnotherNodesTenantOfTheSameNameHidesNoLoss(t *testing.T) {
	node := Objects{"t": "hard=7d", "t/p": "hard=30d", "t/p/c": "", "t/p/c/x": ""}
	for name, grows := range map[string][]andyx.Fingerprint{"there": {"there"}, "on both nodes": {"there", "here"}} {
		plans := func() []*review.Plan {
			changes := on("here", node.Updates(Objects{"t/p": ""})...)
			for _, fingerprint := range grows {
				changes = append(changes, on(fingerprint, node.Updates(Objects{"t": "hard=90d"})...)...)
			}
			prior := append(node.Stored(finding.Resource{Fingerprint: "here"}), Objects{"t": "hard=7d"}.Stored(finding.Resource{Fingerprint: "there"})...)
			return []*review.Plan{{Objects: changes, Providers: 2, Prior: func() ([]tfstate.Stored[andyx.Object], error) { return slices.Clone(prior), nil }}}
		}
		findsLoss := func(t *testing.T, result *review.Result, err error) {
			if err != nil {
				t.Fatal(err)
			}
			losses := slices.DeleteFunc(result.Verdicts, func(v policy.Verdict) bool { return !v.Fails || v.Rule != inheritance.RetentionShortened.Rule })
			Expect(t, losses, "retention-shortened t/p", `After: hard 7d, from "t"`)
		}
		for _, choice := range []tfstate.OtherNodes{tfstate.SkipOthers, tfstate.IncludeOthers} {
			t.Run(fmt.Sprintf("the tenant's TTL grows %s, %s", name, choice), func(t *testing.T) {
				o := Options(t, "")
				o.OtherNodes = choice
				result, err := review.Plans(t.Context(), node.Node().Named(), o, plans())
				findsLoss(t, result, err)
			})
		}
		t.Run(fmt.Sprintf("the tenant's TTL grows %s, offline", name), func(t *testing.T) {
			result, err := review.PlansOffline(t.Context(), Options(t, ""), plans())
			findsLoss(t, result, err)
		})
	}
}

func TestAPrintedBlockCountsOnlyOnItsNode(t *testing.T) {
	levels := Objects{"t": "hard=30d"}
	verdictOn := func(fingerprint andyx.Fingerprint, blocks string) policy.Verdict {
		node := levels.Node()
		node.NodeInfo.Fingerprint = fingerprint
		reviewed := Review(t, node, blocks, levels.Updates(Objects{"t": "hard=1d"})...).Verdicts[0]
		if gated := NewGate(t, node, blocks).Plan(t, levels.Updates(Objects{"t": "hard=1d"})...)[0]; gated.Fails != reviewed.Fails {
			t.Errorf("on %s, the gate fails (%t), unlike the review", fingerprint, gated.Fails)
		}
		return reviewed
	}
	const staging, production = "aaaaaaaaaaaa", "bbbbbbbbbbbb"
	blocks := BlocksOf(verdictOn(staging, ""))
	if verdictOn(staging, blocks).Fails || !verdictOn(production, blocks).Fails {
		t.Errorf("these must count on staging alone:\n%s", blocks)
	}
	Holds(t, Acceptance(verdictOn(production, blocks)), "is only for the node")
}

func TestAReviewSaysWhatHarmARefreshTakesIntoTheState(t *testing.T) {
	refresh := review.Refresh{Path: At("t"), Before: SettingsOf("t", "hard=30d"), After: SettingsOf("t", "hard=1h")}
	node := Objects{"t": "hard=1h"}
	for want, changes := range map[string][]*review.Change{"retention-shortened t": nil, "": node.Updates(Objects{"t": "hard=30d"})} {
		plans := PlanOf(changes...)
		plans[0].Refreshed = []review.Refresh{refresh}
		result, err := review.Plans(t.Context(), node.Node(), Options(t, ""), plans)
		if err != nil {
			t.Fatal(err)
		}
		Expect(t, result.Verdicts, want)
	}
}

func TestAPlanSaysWhatItsRefreshWouldMakeTheStateForget(t *testing.T) {
	plans := PlanOf()
	plans[0].Lost = []finding.Subject{finding.TokenOf(finding.Resource{Address: "the.token"}, Held.TokenID)}
	for want, tokens := range map[string]tokenChanges{
		"token-revoked t/p": nil, "": {With(Issue("t/p", Day), func(c *review.TokenChange) { c.Address = "the.token" })},
	} {
		plans[0].Tokens = tokens
		result, err := review.Plans(t.Context(), Closed.Node(), Options(t, ""), plans)
		if err != nil {
			t.Fatal(err)
		}
		Expect(t, result.Verdicts, want)
	}
}

func TestWhatATargetLeavesOutStillNamesTheStatesNode(t *testing.T) {
	plans := PlanOf()
	plans[0].Tokens, plans[0].Unplanned = tokenChanges{Issue("t/p", Day)}, []finding.Subject{{Resource: finding.Resource{Address: "the.topic", Fingerprint: "staging"}}}
	_, err := review.Plans(t.Context(), Closed.Node().Named(), Options(t, ""), plans)
	Holds(t, fmt.Sprint(err), "1 resource of another node", "the.topic")
}
