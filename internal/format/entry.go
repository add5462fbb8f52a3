package format

import (
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// entry is one thing for a person to read: a verdict, with the others that say the same thing merged into it.
type entry struct {
	policy.Verdict
	known bool // an earlier run has found it
	// causes is what to name, which is more than one for a loss that several changes cause.
	causes    []finding.Subject
	rows      []row
	overrides []andyx.LevelRetention
}

// row is an effect in an entry's table.
type row struct {
	finding.Effect
	owner    string
	accepted bool // the policy accepts this part of a finding which it does not accept as a whole
}

// count says how many topics the level holds itself. It is empty for a tenant or product whose topics are in other rows.
func (r row) count() string {
	switch {
	case r.Unlisted && len(r.Topics) == 0:
		return "may hold topics"
	case r.Unlisted:
		return fmt.Sprintf("%d or more topics", len(r.Topics))
	case r.Path.Kind() == andyx.Component:
		return andyx.Count(len(r.Topics), "topic")
	}
	return ""
}

// number is count for a column of its own.
func (r row) number() string {
	switch {
	case r.Unlisted && len(r.Topics) == 0:
		return "not known"
	case r.Unlisted:
		return fmt.Sprintf("%d or more", len(r.Topics))
	}
	return strconv.Itoa(len(r.Topics))
}

func newEntry(v policy.Verdict) entry {
	e := entry{Verdict: v, causes: []finding.Subject{v.Subject}, overrides: v.Overrides()}
	if v.Effects == nil {
		return e
	}
	open := openScopes(v)
	for _, effect := range v.Effects {
		accepted := !v.Accepted() && !slices.ContainsFunc(effect.Scopes(), func(scope andyx.Path) bool { return open[scope] })
		e.rows = append(e.rows, row{effect, v.Policy.OwnerOf(effect.Path), accepted})
	}
	return e
}

func openScopes(v policy.Verdict) map[andyx.Path]bool {
	open := map[andyx.Path]bool{}
	for _, h := range v.Open {
		open[h.Scope] = true
	}
	return open
}

// label is the severity, and whether the policy accepts the finding or an earlier run has found it.
func (e entry) label() string {
	switch {
	case e.Accepted():
		return "Accepted " + e.Severity.String()
	case e.known:
		return "Known " + e.Severity.String()
	}
	return andyx.Sentence(e.Severity.String())
}

// table is the rows that have the same before and after.
type table struct {
	before, after string
	rows          []row
}

// unchanged reports whether the same is known to apply before and after.
func (t table) unchanged() bool { return t.before == t.after && !t.rows[0].AfterUnknown }

// tables groups the rows, in the order of their first component.
func (e entry) tables() (tables []table) {
	describe := func(chain andyx.Chain, unknown bool) string {
		if unknown {
			return "not known"
		}
		return e.Aspect.Describe(chain)
	}
	sides := func(r row) [2]string {
		return [2]string{describe(r.Before, r.BeforeUnknown), describe(r.After, r.AfterUnknown)}
	}
	for _, rows := range group.By(e.rows, sides) {
		texts := sides(rows[0])
		tables = append(tables, table{texts[0], texts[1], rows})
	}
	return tables
}

// recorded is empty if the node does not say when it stored the retention.
func (e entry) recorded() string {
	if e.Recorded.At.IsZero() {
		return ""
	}
	return fmt.Sprintf("The node recorded the retention of %s at %s. Note that time, because a repair overwrites it.", e.Recorded.Level, andyx.FormatInstant(e.Recorded.At))
}

// plainDetail is the detail, followed by each affected component with its number of topics.
func (e entry) plainDetail() prose.Text {
	text := e.describeClients().And(e.Detail).Then(e.recorded(), e.describeClientOwners())
	for _, t := range e.tables() {
		title := fmt.Sprintf("Before: %s. After: %s.", t.before, t.after)
		if t.unchanged() {
			title = fmt.Sprintf("Effective value: %s.", t.after)
		}
		var lines []string
		for _, r := range t.rows {
			line := r.Path.String()
			if count := r.count(); count != "" {
				line += ": " + count
			}
			if r.accepted {
				line += " (accepted)"
			}
			if r.owner != "" {
				line += ", owned by " + andyx.Quote(r.owner)
			}
			lines = append(lines, line)
		}
		text = text.And(prose.List(title, lines...))
	}
	return text
}
