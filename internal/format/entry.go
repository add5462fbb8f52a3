package format

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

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
