package format

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// Style is how a result fits its destination. Only text has colour and a width.
type Style struct {
	Format     Format
	Colour     bool
	Verbose    bool // nothing is left out or only counted
	Width      int
	TokenTable bool // a report's CSV lists tokens in place of topics
}

func (s Style) paint(text string, attributes ...color.Attribute) string {
	if !s.Colour {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// wrap indents text and breaks its lines, but for those that are indented already.
func (s Style) wrap(indent, text string) string {
	var lines []string
	for line := range strings.SplitSeq(Printable(text), "\n") {
		if !strings.HasPrefix(line, " ") {
			line = strings.ReplaceAll(wordwrap.WrapString(line, uint(s.Width-len(indent))), "\n", "\n"+indent)
		}
		lines = append(lines, strings.TrimRight(indent+line, " "))
	}
	return strings.Join(lines, "\n")
}

func severityColour(f review.Finding) color.Attribute {
	switch {
	case f.Accepted:
		return color.FgGreen
	case f.Severity == review.Warning:
		return color.FgYellow
	}
	return color.FgRed
}

const (
	indent = "  "
	// Without Verbose, text shows this many lines of a list, and this many of the entries that do not fail.
	shownLines, shownEntries = 12, 4
)

// shorten keeps the first of many items, and says how many it leaves out.
func (s Style) shorten(items []string, most int) []string {
	if s.Verbose || len(items) <= most+1 {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("%sand %d more; --verbose shows all", indent, len(items)-most))
}

// shortenLists shortens the indented lines of each paragraph.
func (s Style) shortenLists(text string) string {
	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range paragraphs {
		paragraphs[i] = strings.Join(s.shorten(strings.Split(paragraph, "\n"), shownLines), "\n")
	}
	return andyx.Paragraphs(paragraphs...)
}

func (o *output) writeText(w io.Writer) {
	headline, reach, good := o.verdict()
	colour := color.FgRed
	if good {
		colour = color.FgGreen
	}
	fmt.Fprintln(w, o.paint(headline, color.Bold, colour))
	if reach != "" {
		fmt.Fprintln(w, o.wrap("", reach))
	}
	for _, e := range o.blocking {
		o.writeEntry(w, e)
	}
	var rows []string
	for _, row := range o.account() {
		rows = append(rows, strings.TrimSuffix(fmt.Sprintf("%-7s %s: %s", row.action, row.object, row.applies), ": "))
	}
	o.writeList(w, "Planned changes:", rows, 2*shownLines)
	var rest []string
	for i, e := range o.details() {
		if i < shownEntries || o.Verbose || e.Severity > review.Warning || e.StopsApply {
			o.writeEntry(w, e)
		} else {
			rest = append(rest, fmt.Sprintf("%s [%s]", e.Summary, e.Rule.Name))
		}
	}
	o.writeList(w, "More warnings, which --verbose explains:", rest, shownLines)
	o.writeList(w, "Accepted:", o.acceptedLines(), shownLines)
	o.writeList(w, "Resolved since the earlier result:", o.resolvedLines(), shownLines)
	for _, note := range o.Notes {
		fmt.Fprintf(w, "\n%s\n", o.wrap("", "Note: "+o.shortenLists(note)))
	}
}

// writeList breaks no line, so that each item takes one.
func (o *output) writeList(w io.Writer, title string, items []string, most int) {
	if len(items) > 0 {
		fmt.Fprintf(w, "\n%s\n", o.paint(title, color.Bold))
	}
	for _, item := range o.shorten(items, most) {
		fmt.Fprintln(w, indent+oneLine(strings.TrimPrefix(item, indent)))
	}
}

func (o *output) writeEntry(w io.Writer, e review.Entry) {
	fmt.Fprintf(w, "\n%s\n%s\n", o.paint(o.wrap("", label(e.Finding)+": "+e.Summary), color.Bold, severityColour(e.Finding)),
		o.paint(indent+oneLine(strings.Join(o.origin(e), ", ")), color.Faint))
	groups := e.GroupedEffects()
	for i, group := range groups {
		fmt.Fprintln(w)
		if i == shownEntries && i < len(groups)-1 && !o.Verbose {
			fmt.Fprintf(w, "%sAnd %d more groups of components with other values; --verbose shows all.\n", indent, len(groups)-i)
			break
		}
		if group.Before != group.After {
			fmt.Fprintf(w, "%s%s: %s\n", indent, o.before, group.Before)
		}
		fmt.Fprintf(w, "%s%-*s %s\n", indent, len(o.before)+1, o.after+":", o.paint(group.After, color.Bold))
		o.writeEffects(w, group.Effects)
	}
	if text := o.explanation(e.Finding); text != "" {
		fmt.Fprintf(w, "\n%s\n", o.wrap(indent, o.shortenLists(text)))
	}
	for _, group := range e.BlocksByFile() {
		blocks := indent + strings.ReplaceAll(strings.Join(group.Blocks, "\n"), "\n", "\n"+indent)
		fmt.Fprintf(w, "\n%s\n", o.wrap(indent, group.Intro()+"\n"+blocks))
	}
}

func (o *output) writeEffects(w io.Writer, effects []review.Effect) {
	var rows []string
	for _, e := range effects {
		row := indent + oneLine(e.Path.ID())
		if e.Path.Kind() == andyx.Component {
			row += "\t" + andyx.Count(len(e.Topics), "topic")
		}
		if e.Accepted {
			row += " (accepted)"
		}
		if e.Owner != "" {
			row += "\towner: " + oneLine(e.Owner)
		}
		if who := o.connected(e.Topics); who != "" && who != "none" {
			row += "\tconnected: " + who
		}
		rows = append(rows, row)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range o.shorten(rows, shownLines) {
		fmt.Fprintln(table, indent+row)
	}
	_ = table.Flush() // w is a buffer
}
