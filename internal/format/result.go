// Package format turns a result into text, Markdown, JSON or CSV. Users' text stays text in each.
package format

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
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

// countBySeverity writes "1 error and 2 dangers".
func countBySeverity(entries []review.Entry) string {
	counts := map[review.Severity]int{}
	for _, e := range entries {
		counts[e.Severity]++
	}
	var parts []string
	for _, severity := range []review.Severity{review.Error, review.Danger, review.Warning} {
		if counts[severity] > 0 {
			parts = append(parts, andyx.Count(counts[severity], severity.String()))
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// verdict is the first thing that a reader sees: whether to act, and then how far the change reaches.
func (o *output) verdict() (headline, reach string, good bool) {
	sentences := o.affectedTopics()
	switch {
	case o.blocking != nil:
		headline = o.failing(countBySeverity(o.blocking), len(o.blocking))
		if o.Compared {
			headline = "new " + headline
		}
	case slices.ContainsFunc(o.Findings, func(f review.Finding) bool { return f.StopsApply }):
		headline = "the apply will fail, although no finding fails the policy."
	case o.known != nil && o.lesser == nil:
		headline, good = "no new drift.", true
	case len(o.Findings) > 0:
		headline, good = o.passing, true
	default:
		headline, good = o.clean, true
	}
	switch {
	case len(o.Findings) > 0 || o.command != reviewWording.command:
	case o.Changes == nil:
		sentences = append(sentences, "There are no findings, and no changes to Andy X.")
	default:
		sentences = append(sentences, "There are no findings.")
	}
	if o.lesser != nil {
		sentences = append(sentences, fmt.Sprintf("%s %s not fail.", countBySeverity(o.lesser), andyx.Plural(len(o.lesser), "does", "do")))
	}
	if n := len(o.known); n > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s in the earlier result, and %s still open.", andyx.Count(n, "finding"), andyx.Plural(n, "was", "were"), andyx.Plural(n, "is", "are")))
	}
	if o.accepted != nil {
		sentences = append(sentences, fmt.Sprintf("The policy accepts %s.", andyx.Count(len(o.accepted), "finding")))
	}
	if o.Node != nil {
		sentences = append(sentences, andyx.Sentence(o.Node.String())+".")
	}
	return "Andy X: " + headline, strings.Join(sentences, " "), good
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

func (o *output) affectedTopics() []string {
	affected, undeclared := map[andyx.Path]bool{}, 0
	for _, f := range o.Findings {
		for _, topic := range f.Topics {
			if _, declared := o.Declared(topic); !affected[topic] && !declared {
				undeclared++
			}
			affected[topic] = true
		}
	}
	text := fmt.Sprintf("%s %s affected", andyx.Count(len(affected), "topic"), andyx.Plural(len(affected), "is", "are"))
	where := o.undeclared(o.Inputs)
	switch {
	case len(affected) == 0:
		return nil
	case undeclared == 0:
		return []string{text + "."}
	case len(affected) == 1:
		return []string{fmt.Sprintf("%s; it is %s.", text, where)}
	default:
		return []string{fmt.Sprintf("%s; %d of them %s %s.", text, undeclared, andyx.Plural(undeclared, "is", "are"), where)}
	}
}

// label is the severity, and whether the policy accepts the finding or an earlier run has found it.
func label(f review.Finding) string {
	switch {
	case f.Accepted:
		return "Accepted " + f.Severity.String()
	case f.Known:
		return "Known " + f.Severity.String()
	}
	return andyx.Sentence(f.Severity.String())
}

// origin is the rule, the resources, and with several inputs their files.
func (o *output) origin(e review.Entry) []string {
	parts := []string{e.Rule.Name}
	for i, cause := range e.Causes {
		if i == shownEntries && !o.Verbose {
			parts = append(parts, fmt.Sprintf("and %d more", len(e.Causes)-i))
			break
		}
		parts = append(parts, cause.Address)
		if o.Inputs > 1 {
			parts = append(parts, cause.File)
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// connected counts who is connected to some topics, and names the first few. It is empty when that is not known.
func (o *output) connected(topics []andyx.Path) string {
	const named = 3
	var all andyx.Connected
	for _, topic := range topics {
		all.Producers = append(all.Producers, o.Connections[topic].Producers...)
		all.Subscriptions = append(all.Subscriptions, o.Connections[topic].Subscriptions...)
	}
	var parts []string
	for i, names := range [][]string{all.Producers, all.Subscriptions} {
		distinct := slices.Compact(slices.Sorted(slices.Values(names)))
		list := andyx.QuoteAll(distinct[:min(len(distinct), named)])
		if len(distinct) > named {
			list += " and others"
		}
		if len(names) > 0 {
			parts = append(parts, fmt.Sprintf("%s (%s)", andyx.Count(len(names), andyx.Topic.Children()[i].String()), list))
		}
	}
	if parts == nil && o.Connections != nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// explanation is the text that follows a finding's table.
func (o *output) explanation(f review.Finding) string {
	const named = 10
	texts := []string{f.Detail}
	if len(f.Effects) == 0 { // or else its table has both
		if f.Owners != nil {
			texts = append(texts, fmt.Sprintf("%s: %s.", andyx.Plural(len(f.Owners), "Owner", "Owners"), andyx.QuoteSome(f.Owners)))
		}
		if who := o.connected(f.Topics); who != "" && who != "none" {
			texts = append(texts, "Connected now: "+who+".")
		}
	}
	var overrides []string
	for _, own := range f.Overrides[:min(len(f.Overrides), named)] {
		overrides = append(overrides, fmt.Sprintf("%q (%s)", own.Source.ID(), own.Retention))
	}
	if more := len(f.Overrides) - len(overrides); more > 0 {
		overrides = append(overrides, fmt.Sprintf("and %d more", more))
	}
	if overrides != nil {
		texts = append(texts, fmt.Sprintf("Not affected, because %s own retention: %s.",
			andyx.Plural(len(f.Overrides), "it has its", "they have their"), strings.Join(overrides, ", ")))
	}
	return andyx.Paragraphs(append(texts, f.Acceptance())...)
}

// Printable escapes what a terminal or a browser would act on, but for the end of a line.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func oneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }
