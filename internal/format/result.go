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
	clean, passing string
	failing        func(findings string, n int) string
	undeclared     func(inputs int) string
	before, after  string // the two sides of a finding's table
}

var (
	reviewWording = wording{
		clean: "no findings.", passing: "nothing blocks this change.", before: "Before", after: "After",
		failing: func(findings string, n int) string {
			return findings + andyx.Plural(n, " blocks", " block") + " this change."
		},
		undeclared: func(inputs int) string { return andyx.Plural(inputs, "not in this plan", "not in these plans") },
	}
	driftWording = wording{
		clean: "no drift.", passing: "no finding fails.", before: "Declared", after: "Now",
		failing:    func(findings string, _ int) string { return "drift found, with " + findings + "." },
		undeclared: func(int) string { return "in no state" },
	}
)

// output is a result on its way to a reader.
type output struct {
	*review.Result
	wording
	explained map[string]bool
}

// Review renders the result of a review.
func Review(result *review.Result, s Style) []byte {
	return (&output{result, reviewWording, map[string]bool{}}).render(s)
}

// Drift renders the result of a comparison with the states.
func Drift(result *review.Result, s Style) []byte {
	return (&output{result, driftWording, map[string]bool{}}).render(s)
}

func (o *output) render(s Style) []byte {
	var w bytes.Buffer
	switch s.Format {
	case JSON:
		writeJSON(&w, o.document())
	case Markdown:
		o.writeMarkdown(&w)
	default:
		o.writeText(&w, s)
	}
	return w.Bytes()
}

// countBySeverity writes "1 error and 2 dangers" for the findings that match.
func (o *output) countBySeverity(match func(review.Finding) bool) (text string, total int) {
	var parts []string
	for _, severity := range []review.Severity{review.Error, review.Danger, review.Warning} {
		n := 0
		for _, f := range o.Findings {
			if f.Rule.Severity == severity && match(f) {
				n++
			}
		}
		total += n
		if n > 0 {
			parts = append(parts, andyx.Count(n, severity.String()))
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last], total
	}
	return strings.Join(parts, ""), total
}

// verdict is the first thing that a reader sees: whether to approve, and then how far the change reaches.
func (o *output) verdict() (headline, reach string) {
	failing, failures := o.countBySeverity(func(f review.Finding) bool { return f.Fails })
	passing, others := o.countBySeverity(func(f review.Finding) bool { return !f.Fails && !f.Accepted })
	accepted, acceptances := o.countBySeverity(func(f review.Finding) bool { return f.Accepted })
	var sentences []string
	switch {
	case failures > 0:
		headline = o.failing(failing, failures)
	case len(o.Findings) > 0:
		headline = o.passing
	default:
		headline = o.clean
	}
	if others > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s not fail.", passing, andyx.Plural(others, "does", "do")))
	}
	if acceptances > 0 {
		sentences = append(sentences, fmt.Sprintf("The policy accepts %s.", accepted))
	}
	if o.Node != nil {
		sentences = append(sentences, andyx.Sentence(o.Node.String())+".")
	}
	return "Andy X: " + headline, strings.Join(slices.Concat(o.affectedTopics(), sentences), " ")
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

// label is the severity, and whether the policy accepts the finding.
func label(f review.Finding) string {
	if f.Accepted {
		return "Accepted " + f.Rule.Severity.String()
	}
	return andyx.Sentence(f.Rule.Severity.String())
}

// origin is the rule, the resource, and with several inputs the file.
func (o *output) origin(f review.Finding) []string {
	parts := []string{f.Rule.Name, f.Address}
	if o.Inputs > 1 {
		parts = append(parts, f.File)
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

// explanation is the text that follows a finding's table. A detail that an earlier finding had is not repeated.
func (o *output) explanation(f review.Finding) string {
	const named = 10
	var texts []string
	if !o.explained[f.Detail] {
		o.explained[f.Detail], texts = true, []string{f.Detail}
	} else if f.Fails {
		texts = []string{"The explanation above applies here too."}
	}
	if who := o.connected(f.Topics); len(f.Effects) == 0 && who != "" && who != "none" {
		texts = append(texts, "Connected now: "+who+".")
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

func (o *output) acceptIntro() string {
	if o.Policy.File == "" {
		return "To accept this, give --policy a file that holds the following, with your reason:"
	}
	return fmt.Sprintf("To accept this, add the following to %q, with your reason:", o.Policy.File)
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
