package format

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var (
	nameColumns      = []string{"id", "tenant", "product", "component", "topic"}
	effectiveColumns = []string{"soft_ttl", "soft_ttl_minutes", "hard_ttl", "hard_ttl_minutes", "retention_source_id", "required_tokens", "tenant_active"}
	clientColumns    = []string{"producers", "subscriptions", "connected_producers", "connected_subscriptions"}

	// formulaStart also looks after a semicolon, which is where Excel starts a cell in many countries.
	formulaStart = regexp.MustCompile(`(^|;)([\s\p{Zs}"]*[-=+@])`)
)

func writeCSV(w *bytes.Buffer, rows [][]string) {
	const bom = "\uFEFF" // without it, Excel does not read the file as UTF-8
	w.WriteString(bom)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = formulaStart.ReplaceAllString(oneLine(cell), "${1}'${2}")
		}
	}
	table := csv.NewWriter(w)
	table.UseCRLF = true
	_ = table.WriteAll(rows) // w is a buffer
}

// topicRows gets a new column only at the end, so that a script can count columns.
func (r *audit) topicRows() [][]string {
	rows := [][]string{slices.Concat(nameColumns, effectiveColumns, clientColumns, []string{"broken_rules", "deleted_producers", "deleted_subscriptions", "soft_ttl_blocked", "owner", "retention_recorded_at", "producers_without_token", "subscriptions_without_token"})}
	for _, p := range r.Of(andyx.Topic) {
		row := slices.Concat([]string{p.ID()}, strings.Split(p.ID(), "/"), effectiveCells(r.chains[p.Parent()]))
		for _, list := range [][]string{
			r.names(p, andyx.Producer), r.names(p, andyx.Subscription),
			r.Connections[p].Producers, r.Connections[p].Subscriptions, r.brokenRules(p.Parent().ID()),
			r.deleted(p, andyx.Producer), r.deleted(p, andyx.Subscription),
		} {
			row = append(row, strings.Join(list, ", "))
		}
		rows = append(rows, append(row, strconv.FormatBool(r.softTTLBlocked(p)), r.Policy.OwnerOf(p), r.retentionRecordedAt(p),
			strings.Join(r.withoutToken(p, andyx.Producer), ", "), strings.Join(r.withoutToken(p, andyx.Subscription), ", ")))
	}
	return rows
}

func (r *audit) tokenRows() [][]string {
	rows := [][]string{{"id", "scope_id", "key", "description", "roles", "issued_for", "expires_at", "elsewhere", "broken_rules", "generated_at", "works"}}
	for i, t := range tokensJSON(slices.Concat(r.LiveTokens, r.TokensElsewhere)) {
		rows = append(rows, []string{
			t.ID, t.ScopeID, t.Key, t.Description, strings.Join(t.Roles, ", "), t.IssuedFor, t.ExpiresAt,
			strconv.FormatBool(i >= len(r.LiveTokens)), strings.Join(r.brokenRules(t.ID), ", "), andyx.FormatInstant(r.GeneratedAt),
			strconv.FormatBool(t.Works),
		})
	}
	return rows
}

// effectiveCells says "unknown" for a damaged level, because empty cells mean that nothing is set.
func effectiveCells(chain andyx.Chain) (cells []string) {
	if chain == nil {
		return slices.Repeat([]string{"unknown"}, len(effectiveColumns))
	}
	retention := chain.Retention()
	for _, limit := range []andyx.OptionalTTL{retention.Soft, retention.Hard} {
		if limit.Set {
			cells = append(cells, limit.String(), strconv.FormatInt(int64(limit.TTL), 10))
		} else {
			cells = append(cells, "", "")
		}
	}
	return append(cells, retention.Source.ID(), strings.Join(andyx.IDs(chain.RequiredTokens()), ", "), strconv.FormatBool(chain[0].Active))
}
