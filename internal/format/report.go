package format

import (
	"bytes"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/report"
)

// audit is a node's tree on its way to a reader.
type audit struct {
	*report.Report
	children map[andyx.Path][]andyx.Path  // by parent
	chains   map[andyx.Path]andyx.Chain   // by level; nil if a level on the path has no settings
	broken   map[string][]policy.Verdict  // by the id of a component or token
	tokens   map[andyx.Path][]andyx.Token // by level
}

// Report renders what a node holds. CSV has no place for the notes.
func Report(found *report.Report, s Style) []byte {
	r := &audit{found, map[andyx.Path][]andyx.Path{}, map[andyx.Path]andyx.Chain{}, map[string][]policy.Verdict{}, map[andyx.Path][]andyx.Token{}}
	for _, p := range r.Paths {
		r.children[p.Parent()] = append(r.children[p.Parent()], p)
		if p.Kind().IsLevel() {
			r.chains[p] = r.Chain(p)
		}
	}
	for _, f := range r.Verdicts {
		r.broken[f.ID()] = append(r.broken[f.ID()], f)
	}
	for _, token := range r.LiveTokens {
		r.tokens[token.Scope] = append(r.tokens[token.Scope], token)
	}
	var w bytes.Buffer
	switch s.Format {
	case JSON:
		writeJSON(&w, r.document())
	case CSV:
		if s.TokenTable {
			writeCSV(&w, r.tokenRows())
		} else {
			writeCSV(&w, r.topicRows())
		}
	default:
		r.writeText(&w, s)
	}
	return w.Bytes()
}

// names lists a topic's producers or subscriptions. It is never nil, which JSON would show as null.
func (r *audit) names(topic andyx.Path, kind andyx.Kind) []string {
	names := []string{}
	for _, p := range r.children[topic] {
		if p.Kind() == kind {
			names = append(names, p.Name())
		}
	}
	return names
}

// deleted lists those of the names that are marked as deleted.
func (r *audit) deleted(topic andyx.Path, kind andyx.Kind) []string {
	return slices.DeleteFunc(r.names(topic, kind), func(name string) bool {
		p, _ := topic.Child(kind, name) // it comes from a path
		return !r.Objects[p].Deleted
	})
}

// withoutToken lists those of the names that lack a token.
func (r *audit) withoutToken(topic andyx.Path, kind andyx.Kind) (names []string) {
	for _, c := range r.Clients[topic] {
		if c.Path.Kind() == kind && c.MissingTokens != nil {
			names = append(names, c.Path.Name())
		}
	}
	return names
}

// retentionRecordedAt is when the node stored the retention that applies to a topic. It is empty if there is none.
func (r *audit) retentionRecordedAt(topic andyx.Path) string {
	return instant(r.RetentionRecordedAt(r.chains[topic.Parent()].Retention().Source))
}

// softTTLBlocked reports whether a topic's soft TTL waits for a subscription that is marked as deleted, and not connected.
func (r *audit) softTTLBlocked(topic andyx.Path) bool {
	return r.chains[topic.Parent()].Retention().Soft.Set && slices.ContainsFunc(r.children[topic], func(p andyx.Path) bool {
		return p.Kind() == andyx.Subscription && r.Connections.MayBeGone(r.Objects[p])
	})
}

// brokenRules names the rules that a component or token breaks, and says which of them the policy accepts.
func (r *audit) brokenRules(id string) (rules []string) {
	for _, f := range r.broken[id] {
		if f.Accepted() {
			rules = append(rules, f.Rule.Name+" (accepted)")
		} else {
			rules = append(rules, f.Rule.Name)
		}
	}
	return rules
}
