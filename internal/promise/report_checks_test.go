package promise

import (
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/sandbox"
)

func (r *run) checkReport(policyFile string) {
	end := r.node.readWorld()
	ring := r.node.readKeyring(end)
	levels := slices.Concat(end.ids(tenant), end.ids(product), end.ids(component))
	scope := levels[r.reported%len(levels)]
	report := r.command("report", policyFile, scope)
	breaches := slices.DeleteFunc(end.breaches(r.policy), func(h harm) bool { return !within(h.id, scope) })
	r.checkFindings("report", report, append(breaches, ring.tooLong(r.policy, scope)...))
	r.checkReportedTokens(report, scope, end, ring)
	var found, want []string
	for _, shown := range report.Topics {
		if e := shown.Effective; e != nil {
			found = append(found, fmt.Sprint(shown.ID, effective{e.Retention.Soft, e.Retention.Hard, e.Tokens, !e.Active}))
		}
	}
	for _, id := range end.ids(topic) {
		if e := end.effective(id); within(id, scope) {
			want = append(want, fmt.Sprint(id, effective{e.soft * day, e.hard * day, e.tokens, e.inactive}))
		}
	}
	if found, want := joinSorted(found, ", "), joinSorted(want, ", "); found != want {
		r.t.Fatalf("report shows [%s], and the oracle [%s]", found, want)
	}
}

type shownToken struct {
	Key, Description string
	Level            string `json:"scope_id"`
	Roles            []string
	Expiry           time.Time `json:"expires_at"`
}

func (r *run) checkReportedTokens(report result, scope string, end world, ring keyring) {
	var own, elsewhere []string
	for _, t := range ring {
		if onOnePath(t.level, scope) {
			own = append(own, t.String())
		} else if slices.ContainsFunc(end.ids(topic), func(id string) bool { return within(id, scope) && end.opens(t, id, r.behavior == sandbox.Documented) }) {
			elsewhere = append(elsewhere, t.String())
		}
	}
	compare := func(field string, shown []shownToken, want []string) {
		var found []string
		for _, t := range shown {
			found = append(found, liveToken{t.Level, t.Key, t.Description, joinSorted(t.Roles, ","), t.Expiry}.String())
		}
		if len(found) != len(want) || joinSorted(found, ", ") != joinSorted(want, ", ") {
			r.t.Fatalf("report %s has the %s %s, and the oracle %s", scope, field, found, want)
		}
	}
	compare("tokens", report.Tokens, own)
	compare("tokens_elsewhere", report.Elsewhere, elsewhere)
}
