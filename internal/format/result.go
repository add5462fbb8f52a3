// Package format turns a result into text, Markdown, JSON or CSV. Users' text stays text in each.
package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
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

// output is a result on its way to a reader.
type output struct {
	*review.Result
	wording
	Style
	blocking, lesser []review.Entry
	accepted, known  []review.Finding
}

// Review renders the result of a review.
func Review(result *review.Result, s Style) []byte { return render(result, reviewWording, s) }

// Drift renders the result of a comparison with the states.
func Drift(result *review.Result, s Style) []byte { return render(result, driftWording, s) }

func render(result *review.Result, words wording, s Style) []byte {
	o := &output{Result: result, wording: words, Style: s}
	var w bytes.Buffer
	switch s.Format {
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
	var open []review.Finding
	for _, f := range o.Findings {
		switch {
		case f.Accepted:
			o.accepted = append(o.accepted, f)
		case f.Known:
			o.known = append(o.known, f)
		default:
			open = append(open, f)
		}
	}
	for _, e := range review.Entries(open, o.Verbose) {
		if e.Fails {
			o.blocking = append(o.blocking, e)
		} else {
			o.lesser = append(o.lesser, e)
		}
	}
}

// details is the entries that do not fail, and with Verbose the findings that are otherwise only counted.
func (o *output) details() []review.Entry {
	if !o.Verbose {
		return o.lesser
	}
	entries := slices.Clone(o.lesser)
	for _, f := range slices.Concat(o.known, o.accepted) {
		entries = append(entries, review.Entry{Finding: f, Causes: []review.Resource{f.Resource}})
	}
	return entries
}

// acceptedLines has one line for each block that accepts a finding.
func (o *output) acceptedLines() (lines []string) {
	var blocks []*review.Acceptance
	findings := map[*review.Acceptance][]review.Finding{}
	for _, f := range o.accepted {
		for _, a := range f.AcceptedBy {
			if findings[a] == nil {
				blocks = append(blocks, a)
			}
			findings[a] = append(findings[a], f)
		}
	}
	for _, a := range blocks {
		line := fmt.Sprintf("%s, by %s in %s", andyx.Count(len(findings[a]), findings[a][0].Severity.String()), strings.TrimPrefix(a.Header, "accept "), a.Where())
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
	for _, old := range o.Resolved {
		lines = append(lines, old.Summary)
	}
	return lines
}
