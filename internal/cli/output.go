package cli

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/review"
)

// output is a result, with what the formats say around it.
type output struct {
	*review.Result
	command     review.Mode
	policy      *review.Policy
	inputs      int
	node        *nodeInfo         // set by drift
	connections andyx.Connections // nil when they were not read
	notes       []string          // what the command could not see
	explained   map[string]bool
}

func (o *output) readConnections(ctx context.Context, node *client.Client) (err error) {
	if len(o.Topics) > 0 || slices.ContainsFunc(o.Findings, func(f review.Finding) bool { return len(f.Topics) > 0 }) {
		o.connections, err = node.Connections(ctx)
	}
	return err
}

// print writes the result in the chosen format, and returns the exit status as an error.
func (o *output) print(cmd *cli.Command) error {
	var text bytes.Buffer
	switch strings.ToLower(cmd.String("format")) {
	case "json":
		if err := writeJSON(&text, o.document()); err != nil {
			return err
		}
	case "markdown":
		o.writeMarkdown(&text)
	default:
		o.writeText(&text, newStyle(cmd))
	}
	if _, err := text.WriteTo(cmd.Writer); err != nil || !o.Fails() {
		return err
	}
	return cli.Exit("", 2)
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
		if total += n; n > 0 {
			parts = append(parts, andyx.Count(n, severity.String()))
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last], total
	}
	return strings.Join(parts, ""), total
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// verdict is the first thing that a reader sees: whether to approve, and then how far the change reaches.
func (o *output) verdict() (headline, reach string) {
	failing, failures := o.countBySeverity(func(f review.Finding) bool { return f.Fails })
	passing, others := o.countBySeverity(func(f review.Finding) bool { return !f.Fails && !f.Accepted })
	accepted, acceptances := o.countBySeverity(func(f review.Finding) bool { return f.Accepted })
	var sentences []string
	switch {
	case o.command == review.Drift && failures > 0:
		headline = fmt.Sprintf("drift found, with %s.", failing)
	case o.command == review.Drift && len(o.Findings) > 0:
		headline = "no finding fails."
	case o.command == review.Drift:
		headline = "no drift."
	case failures > 0:
		headline = fmt.Sprintf("%s %s this change.", failing, plural(failures, "blocks", "block"))
	case len(o.Findings) > 0:
		headline = "nothing blocks this change."
	default:
		headline = "no findings."
	}
	if others > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s not fail.", passing, plural(others, "does", "do")))
	}
	if acceptances > 0 {
		sentences = append(sentences, fmt.Sprintf("The policy accepts %s.", accepted))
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
	text := fmt.Sprintf("%s %s affected", andyx.Count(len(affected), "topic"), plural(len(affected), "is", "are"))
	where := plural(o.inputs, "not in this plan", "not in these plans")
	if o.command == review.Drift {
		where = "in no state"
	}
	switch {
	case len(affected) == 0:
		return nil
	case undeclared == 0:
		return []string{text + "."}
	case len(affected) == 1:
		return []string{fmt.Sprintf("%s; it is %s.", text, where)}
	default:
		return []string{fmt.Sprintf("%s; %d of them %s %s.", text, undeclared, plural(undeclared, "is", "are"), where)}
	}
}

// columns names the two sides of a finding's table.
func (o *output) columns() (before, after string) {
	if o.command == review.Drift {
		return "Declared", "Now"
	}
	return "Before", "After"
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
	if o.inputs > 1 {
		parts = append(parts, f.File)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// connected counts who is connected to some topics, and names the first few. It is empty when that is not known.
func (o *output) connected(topics []andyx.Path) string {
	const named = 3
	var all andyx.Connected
	for _, topic := range topics {
		all.Producers = append(all.Producers, o.connections[topic].Producers...)
		all.Subscriptions = append(all.Subscriptions, o.connections[topic].Subscriptions...)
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
	if parts == nil && o.connections != nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// explanation is the text that follows a finding's table. A detail that an earlier finding had is not repeated.
func (o *output) explanation(f review.Finding) string {
	const named = 10
	var texts []string
	if o.explained == nil {
		o.explained = map[string]bool{}
	}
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
			plural(len(f.Overrides), "it has its", "they have their"), strings.Join(overrides, ", ")))
	}
	return andyx.Paragraphs(append(texts, f.Acceptance())...)
}

func (o *output) acceptIntro() string {
	if o.policy.File == "" {
		return "To accept this, give --policy a file that holds the following, with your reason:"
	}
	return fmt.Sprintf("To accept this, add the following to %q, with your reason:", o.policy.File)
}

// printable escapes what a terminal or a browser would act on, but for the end of a line.
func printable(text string) string {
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

func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", `\n`) }
