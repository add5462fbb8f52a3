package promise

import (
	"fmt"
	"slices"
	"time"
)

func (r *run) checkReport() {
	end := r.node.readWorld(root)
	ring := r.node.readKeyring(r.node.readWorld(root, public))
	levels := end.ids(tenant, product, component)
	scope := levels[r.reported%len(levels)]
	report := r.command("report", scope)
	breaches := slices.DeleteFunc(end.breaches(r.policy), func(h harm) bool { return !within(h.id, scope) })
	r.checkReportedFindings(report, append(breaches, ring.tooLong(r.policy, scope)...))
	r.checkReportedTokens(report, scope, end, ring)
	r.checkReportedClients(report, scope, moment{end, ring})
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

func (r *run) checkReportedFindings(report result, harms []harm) {
	var found, want []string
	for _, f := range report.Findings {
		found = append(found, f.Rule+" "+f.ID)
	}
	for _, h := range harms {
		want = append(want, h.rule+" "+h.id)
	}
	if found, want := joinSorted(found, ", "), joinSorted(want, ", "); found != want || report.status != 0 {
		r.t.Fatalf("report finds [%s], and the oracle [%s]: %s", found, want, report)
	}
}

func (r *run) checkReportedClients(report result, scope string, end moment) {
	var found, want []string
	for _, shown := range report.Topics {
		for _, c := range shown.Clients {
			if len(c.Missing) > 0 && !r.node.marked(c.ID) {
				found = append(found, fmt.Sprint(c.ID, " lacks ", c.Missing))
			}
		}
	}
	for _, id := range end.ids(producer, subscription) {
		if lacking := end.lacks(id); len(lacking) > 0 && within(id, scope) && !r.node.marked(id) {
			want = append(want, fmt.Sprint(id, " lacks ", lacking))
		}
	}
	if found, want := joinSorted(found, ", "), joinSorted(want, ", "); found != want {
		r.t.Fatalf("report has the clients [%s], and the oracle [%s]: %s", found, want, report)
	}
}

type shownToken struct {
	Key, Description string
	Level            string `json:"scope_id"`
	IssuedFor        string `json:"issued_for"`
	Roles            []string
	Expiry           time.Time `json:"expires_at"`
}

func (r *run) checkReportedTokens(report result, scope string, end world, ring keyring) {
	var own, elsewhere []string
	for _, t := range ring {
		if onOnePath(t.level, scope) {
			own = append(own, t.String())
		} else if slices.ContainsFunc(end.ids(topic), func(id string) bool { return within(id, scope) && end.opens(t, id, r.node.deletes) }) {
			elsewhere = append(elsewhere, t.String())
		}
	}
	compare := func(field string, shown []shownToken, want []string) {
		var found []string
		for _, t := range shown {
			terms := grant{description: t.Description, roles: joinSorted(t.Roles, ","), issuedFor: t.IssuedFor}
			found = append(found, liveToken{terms, t.Level, t.Key, t.Expiry}.String())
		}
		if len(found) != len(want) || joinSorted(found, ", ") != joinSorted(want, ", ") {
			r.t.Fatalf("report %s has the %s %s, and the oracle %s", scope, field, found, want)
		}
	}
	compare("tokens", report.Tokens, own)
	compare("tokens_elsewhere", report.Elsewhere, elsewhere)
}
