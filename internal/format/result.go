// Package format turns a result into text, Markdown, JSON or CSV. Users' text stays text in each.
package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
	"terraform-provider-andyx/internal/review"
)

// Format is a form of output.
type Format string

// The formats. A result has no CSV, and a report no Markdown.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	CSV      Format = "csv"
)

// wording is what review and drift say differently.
type wording struct {
	command        string
	clean, passing string
	failing        func(findings string, n int) string
	undeclared     func(inputs int) string
	before, after  string // the two sides of a finding's table
}

var (
	reviewWording = wording{
		command: "review", clean: "nothing blocks this change.", passing: "nothing blocks this change.", before: "Before", after: "After",
		failing: func(findings string, n int) string {
			return findings + andyx.Plural(n, " blocks", " block") + " this change."
		},
		undeclared: func(inputs int) string { return andyx.Plural(inputs, "not in this plan", "not in these plans") },
	}
	driftWording = wording{
		command: "drift", clean: "no drift.", passing: "no finding fails.", before: "Declared", after: "Now",
		failing:    func(findings string, _ int) string { return "drift found, with " + findings + "." },
		undeclared: func(int) string { return "in no state" },
	}
)

// output is a result of review or drift on its way to a reader.
type output struct {
	wording
	Style
	entries     []entry // one for each finding
	topics      []finding.Topic
	declared    map[andyx.Path]finding.Resource
	notes       prose.Text
	connections andyx.Connections
	node        *andyx.NodeInfo
	policy      *policy.Policy
	inputs      int

	changes []review.Planned // of a review
	drift   *drift.Result    // nil for a review

	connectedTo map[group.Identity[andyx.Path]]string
	clientLists map[group.Identity[finding.Client]]prose.Text

	blocking, lesser, accepted, known []entry
}

// Review renders the result of a review.
func Review(r *review.Result, s Style) []byte {
	o := &output{
		wording: reviewWording, Style: s, topics: r.Topics, declared: r.Declared, notes: r.Notes,
		connections: r.Connections, node: r.Node, policy: r.Policy, inputs: r.Inputs, changes: r.Changes,
	}
	for _, v := range r.Verdicts {
		o.entries = append(o.entries, newEntry(v))
	}
	return o.render()
}

// Drift renders the result of a comparison with the states.
func Drift(r *drift.Result, s Style) []byte {
	o := &output{
		wording: driftWording, Style: s, topics: r.Topics, declared: r.Declared, notes: r.Notes,
		connections: r.Connections, node: &r.Node, policy: r.Policy, inputs: r.Inputs, drift: r,
	}
	for _, v := range r.Verdicts {
		e := newEntry(v.Verdict)
		e.known = v.Known
		o.entries = append(o.entries, e)
	}
	return o.render()
}

func (o *output) render() []byte {
	o.connectedTo, o.clientLists = map[group.Identity[andyx.Path]]string{}, map[group.Identity[finding.Client]]prose.Text{}
	var w bytes.Buffer
	switch o.Format {
	case JSON:
		writeJSON(&w, o.document())
	case Markdown:
		o.sortOut()
		o.writeMarkdown(&w)
	default:
		o.sortOut()
		o.writeText(&w)
	}
	return w.Bytes()
}

func (o *output) sortOut() {
	var open []entry
	for _, e := range o.entries {
		switch {
		case e.Accepted():
			o.accepted = append(o.accepted, e)
		case e.known:
			o.known = append(o.known, e)
		default:
			open = append(open, e)
		}
	}
	for _, e := range o.merge(open) {
		if e.Fails {
			o.blocking = append(o.blocking, e)
		} else {
			o.lesser = append(o.lesser, e)
		}
	}
}

// details is the entries that do not fail, and with Verbose the findings that are otherwise only counted.
func (o *output) details() []entry {
	if !o.Verbose {
		return o.lesser
	}
	return slices.Concat(o.lesser, o.known, o.accepted)
}

// acceptedLines has one line for each block that accepts a finding.
func (o *output) acceptedLines() (lines []string) {
	type use struct {
		*policy.Accept
		severity finding.Severity
	}
	var uses []use
	for _, e := range o.accepted {
		for _, a := range e.AcceptedBy {
			uses = append(uses, use{a, e.Severity})
		}
	}
	for _, ofBlock := range group.By(uses, func(u use) *policy.Accept { return u.Accept }) {
		a := ofBlock[0]
		line := fmt.Sprintf("%s, by %s in %s", andyx.Count(len(ofBlock), a.severity.String()), strings.TrimPrefix(a.Header, "accept "), a.Where())
		if a.Expires != "" {
			line += ", until " + a.Expires
		}
		if a.Reason != "" {
			line += ". Reason: " + andyx.Quote(a.Reason)
		}
		lines = append(lines, line)
	}
	return lines
}

func (o *output) resolvedLines() (lines []string) {
	if o.drift == nil {
		return nil
	}
	for _, old := range o.drift.Resolved {
		lines = append(lines, old.Summary)
	}
	return lines
}
