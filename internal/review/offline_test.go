package review_test

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

func reviewOffline(t *testing.T, prior Objects, policyText string, changes ...*review.Change) []policy.Verdict {
	t.Helper()
	plans := PlanOf(changes...)
	plans[0].Prior = func() ([]tfstate.Stored[andyx.Object], error) { return prior.Stored(finding.Resource{}), nil }
	result, err := review.PlansOffline(t.Context(), Options(t, policyText), plans)
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdicts
}

func TestAnOfflineReviewTakesWhatItCannotSeeAtItsWorst(t *testing.T) {
	tenant, product := Objects{"t": "hard=90d"}, Objects{"t/p": "hard=30d"}
	aroundProduct := Objects{"t": "hard=1d", "t/p/c": ""}
	adopts := func(c *review.Change) { c.Adopts = review.Yes }
	adopting := With(Create("t/n", "hard=1h"), adopts)
	for name, c := range map[string]struct {
		prior   Objects
		changes []*review.Change
		want    string
		fails   bool
		says    Says
	}{
		"a tenant without known topics": {tenant, tenant.Updates(Objects{"t": "hard=1h"}), "retention-shortened t", true, Says{"may hold topics"}},
		"a longer TTL":                  {tenant, tenant.Updates(Objects{"t": "hard=99d"}), "", false, nil},
		"a new level":                   {tenant, []*review.Change{Create("t/n", "hard=1h auth")}, "", false, nil},
		"a level that may be adopted":   {tenant, []*review.Change{adopting}, "unknown-until-apply t/n", true, Says{"adopts"}},
		"an adopted level of which only a child is seen": {Objects{"t/n/c": ""}, []*review.Change{With(Create("t/n", ""), adopts)},
			"already-exists t/n, unknown-until-apply t/n", true, Says{"overwrites its settings"}},
		"an unseen parent": {product, product.Updates(Objects{"t/p": ""}), "hard-ttl-lost t/p, unknown-until-apply t/p", true,
			Says{
				`The retention of product "t/p" is not known in the plan`, `No plan has read tenant "t"`, "After: not known.",
				"can break the rule retention-shortened", "can still refuse", "!-target", "!until apply",
			}},
		"an unknown value where every level is seen": {
			tenant, []*review.Change{Unknown(tenant.Updates(Objects{"t": "hard=91d"})[0], andyx.SettingHardTTL)}, "unknown-until-apply t", true,
			Says{`The retention of tenant "t" is not known in the plan`, "-target", "!offline"},
		},
		"an unknown value below an unseen parent": {
			product, []*review.Change{Unknown(product.Updates(Objects{"t/p": "hard=31d"})[0], andyx.SettingHardTTL)}, "unknown-until-apply t/p", true,
			Says{`No plan has read tenant "t"`, "-target"},
		},
		"an unseen parent that may keep messages longer": {aroundProduct, aroundProduct.Updates(Objects{"t/p/c": "hard=5d"}),
			"retention-shortened t/p/c", true, Says{`No plan has read product "t/p"`}},
		"a destroyed topic": {Objects{"t/p/c/x": ""}, []*review.Change{Destroy("t/p/c/x")}, "destroyed t/p/c/x", true, nil},
		"a destroyed level, which goes only if it is empty": {product, []*review.Change{Destroy("t/p")}, "destroyed t/p", false, nil},
	} {
		t.Run(name, func(t *testing.T) {
			verdicts := reviewOffline(t, c.prior, "", c.changes...)
			Expect(t, verdicts, c.want, c.says...)
			if policy.AnyFails(verdicts) != c.fails || policy.AnyFails(reviewOffline(t, c.prior, BlocksOf(verdicts...), c.changes...)) {
				t.Errorf("want fails = %t, and a pass with the blocks:\n%s", c.fails, BlocksOf(verdicts...))
			}
		})
	}
}

func TestAnOfflineReviewAsksTheOwnersBelowALevel(t *testing.T) {
	owner, file := Owner(t, "t/billing")
	tenant := Objects{"t": "hard=90d"}
	policyText := owner + `accept "retention-shortened" "t" { ttl = "1h" }`
	v := reviewOffline(t, tenant, policyText, tenant.Updates(Objects{"t": "hard=1h"})...)[0]
	if !v.Fails || len(v.Proposals) != 1 || v.Proposals[0].File != file {
		t.Errorf("fails: %t, blocks: %v", v.Fails, v.Proposals)
	}
}

func TestAnOfflineReviewHoldsUnseenComponentsToTheLimits(t *testing.T) {
	tenant := Objects{"t": "hard=2d"}
	for _, scope := range []string{"t", "t/q", "t/q/c"} {
		policyText := fmt.Sprintf(`require %q { max_hard_ttl = "3d" }`, scope)
		verdicts := reviewOffline(t, tenant, policyText, tenant.Updates(Objects{"t": "hard=9d"})...)
		Holds(t, BlocksOf(verdicts...), fmt.Sprintf(`accept "max-hard-ttl" %q`, scope))
		Expect(t, reviewOffline(t, tenant, policyText, tenant.Updates(Objects{"t": "hard=3d"})...), "")
	}
}

func TestAnOfflineRevocationAsksTheOwnersOfUnseenTopics(t *testing.T) {
	owner, _ := Owner(t, "t/p/billing")
	prior := Objects{"t/p": "auth"}.Stored(finding.Resource{})
	plan := &review.Plan{
		Tokens: []*review.TokenChange{HeldChange(review.Delete)}, Prior: func() ([]tfstate.Stored[andyx.Object], error) { return prior, nil },
	}
	policyText := owner + `accept "token-revoked" "t/p" {}`
	result, err := review.PlansOffline(t.Context(), Options(t, policyText), []*review.Plan{plan})
	if err != nil {
		t.Fatal(err)
	}
	if v := result.Verdicts[0]; !v.Fails || !slices.Equal(v.Asked, []string{"billing"}) {
		t.Errorf("%s fails: %t, and asks %v", v.Rule.Name, v.Fails, v.Asked)
	}
}

func TestAnOfflineBlockForAKnownTTLAcceptsNoShorterOne(t *testing.T) {
	prior := Objects{"t": "hard=1d", "t/p/c": ""}
	blocks := BlocksOf(reviewOffline(t, prior, "", prior.Updates(Objects{"t/p/c": "hard=120d"})...)...)
	if !policy.AnyFails(reviewOffline(t, prior, blocks, prior.Updates(Objects{"t/p/c": "hard=2d"})...)) {
		t.Errorf("2d passes with:\n%s", blocks)
	}
}

func TestAnOfflineReviewDoesNotBelieveWhatATargetLeftOut(t *testing.T) {
	prior := Objects{"t": "hard=90d", "t/p": "hard=30d"}
	tenant := []finding.Subject{finding.Object(finding.Resource{}, At("t"))}
	for name, c := range map[string]struct {
		plan review.Plan
		want string
	}{
		"a whole plan":               {review.Plan{}, ""},
		"an incomplete one":          {review.Plan{Incomplete: true}, "unknown-until-apply t/p"},
		"one that does not say that": {review.Plan{Unplanned: tenant}, "unknown-until-apply t/p"},
	} {
		t.Run(name, func(t *testing.T) {
			c.plan.Objects = prior.Updates(Objects{"t/p": ""})
			c.plan.Prior = func() ([]tfstate.Stored[andyx.Object], error) { return prior.Stored(finding.Resource{}), nil }
			result, err := review.PlansOffline(t.Context(), Options(t, `fail_on = ["danger"]`), []*review.Plan{&c.plan})
			if err != nil {
				t.Fatal(err)
			}
			Expect(t, slices.DeleteFunc(result.Verdicts, func(v policy.Verdict) bool { return !v.Fails }), c.want)
		})
	}
}
