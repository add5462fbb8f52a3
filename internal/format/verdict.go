package format

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// countBySeverity writes "1 error and 2 dangers".
func countBySeverity(entries []entry) string {
	counts := map[finding.Severity]int{}
	for _, e := range entries {
		counts[e.Severity]++
	}
	var parts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Danger, finding.Warning} {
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
		if o.drift != nil && o.drift.Compared {
			headline = "new " + headline
		}
	case o.drift == nil && slices.ContainsFunc(o.entries, func(e entry) bool { return e.Severity == finding.Error }):
		headline = "the plan has errors, although no finding fails the policy."
	case o.known != nil && o.lesser == nil:
		headline, good = "no new drift.", true
	case len(o.entries) > 0:
		headline, good = o.passing, true
	default:
		headline, good = o.clean, true
	}
	switch {
	case len(o.entries) > 0 || o.command != reviewWording.command:
	case o.changes == nil:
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
	if o.node != nil {
		sentences = append(sentences, andyx.Sentence(o.node.String())+".")
	}
	if good {
		headline = strings.TrimSuffix(headline, ".") + o.compared() + "."
	}
	return "Andy X: " + headline, strings.Join(sentences, " "), good
}

// compared says what a pass of drift is about, unless that is all of the node.
func (o *output) compared() string {
	if o.drift == nil {
		return ""
	}
	scopes := andyx.QuoteSome(andyx.IDs(o.drift.Scopes))
	switch {
	case o.drift.Quick && scopes != "":
		return " in the levels, tokens and lists of topics of " + scopes
	case o.drift.Quick:
		return " in the levels, tokens and lists of topics"
	case scopes != "":
		return " in " + scopes
	}
	return ""
}

func (o *output) affectedTopics() []string {
	affected, undeclared := topicsOf(o.entries), 0
	for _, topic := range affected {
		if _, declared := o.declared[topic]; !declared {
			undeclared++
		}
	}
	text := fmt.Sprintf("%s %s affected", andyx.Count(len(affected), "topic"), andyx.Plural(len(affected), "is", "are"))
	where := o.undeclared(o.inputs)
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
