package format

import (
	"bytes"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// report is a node's tree on its way to a reader.
type report struct {
	*review.Report
	children map[andyx.Path][]andyx.Path     // by parent
	chains   map[andyx.Path]andyx.Chain      // by level; nil if a level on the path has no settings
	broken   map[andyx.Path][]review.Finding // by component
}

// Report renders what a node holds. CSV has no place for the notes.
func Report(found *review.Report, s Style) []byte {
	r := &report{found, map[andyx.Path][]andyx.Path{}, map[andyx.Path]andyx.Chain{}, map[andyx.Path][]review.Finding{}}
	for _, p := range r.Paths {
		r.children[p.Parent()] = append(r.children[p.Parent()], p)
		if p.Kind().IsLevel() {
			r.chains[p] = r.Chain(p)
		}
	}
	for _, f := range r.Findings {
		r.broken[f.Path] = append(r.broken[f.Path], f)
	}
	var w bytes.Buffer
	switch s.Format {
	case JSON:
		writeJSON(&w, r.document())
	case CSV:
		r.writeCSV(&w)
	default:
		r.writeText(&w, s)
	}
	return w.Bytes()
}

// names lists a topic's producers or subscriptions. It is never nil, which JSON would show as null.
func (r *report) names(topic andyx.Path, kind andyx.Kind) []string {
	names := []string{}
	for _, p := range r.children[topic] {
		if p.Kind() == kind {
			names = append(names, p.Name())
		}
	}
	return names
}

// brokenRules names the rules that a component breaks, and says which of them the policy accepts.
func (r *report) brokenRules(component andyx.Path) (rules []string) {
	for _, f := range r.broken[component] {
		if f.Accepted {
			rules = append(rules, f.Rule.Name+" (accepted)")
		} else {
			rules = append(rules, f.Rule.Name)
		}
	}
	return rules
}
