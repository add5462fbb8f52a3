package format

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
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

func severityColour(f entry) color.Attribute {
	switch {
	case f.Accepted():
		return color.FgGreen
	case f.Severity == finding.Warning:
		return color.FgYellow
	}
	return color.FgRed
}

const (
	indent = "  "
	// Without Verbose, text shows this many lines of a list, and this many of the entries that do not fail.
	shownLines, shownEntries = 12, 4
)

const seeVerbose = "--verbose shows all"

// shorten keeps the first of many items, and says how many it leaves out and how to see them.
func shorten(items []string, most int, how string) []string {
	if len(items) <= most+1 {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("%sand %d more; %s", indent, len(items)-most, how))
}

// shortenLists shortens the indented lines of each paragraph.
func shortenLists(text, how string) string {
	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range paragraphs {
		paragraphs[i] = strings.Join(shorten(strings.Split(paragraph, "\n"), shownLines, how), "\n")
	}
	return andyx.Paragraphs(paragraphs...)
}

func (s Style) shorten(items []string, most int) []string {
	if s.Verbose {
		return items
	}
	return shorten(items, most, seeVerbose)
}

func (s Style) shortenLists(text string) string {
	if s.Verbose {
		return text
	}
	return shortenLists(text, seeVerbose)
}

func (o *output) writeText(w io.Writer) {
	headline, reach, good := o.verdict()
	colour := color.FgRed
	if good {
		colour = color.FgGreen
	}
	fmt.Fprintln(w, o.paint(o.wrap("", headline), color.Bold, colour))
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
		if i < shownEntries || o.Verbose || e.Severity > finding.Warning {
			o.writeEntry(w, e)
		} else {
			rest = append(rest, fmt.Sprintf("%s [%s]", e.Summary, e.Rule.Name))
		}
	}
	o.writeList(w, "More warnings, which --verbose explains:", rest, shownLines)
	o.writeList(w, "Accepted:", o.acceptedLines(), shownLines)
	o.writeList(w, "Resolved since the earlier result:", o.resolvedLines(), shownLines)
	for _, note := range o.notes {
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

func (o *output) writeEntry(w io.Writer, e entry) {
	fmt.Fprintf(w, "\n%s\n%s\n", o.paint(o.wrap("", e.label()+": "+e.Summary), color.Bold, severityColour(e)),
		o.paint(indent+oneLine(strings.Join(o.origin(e), ", ")), color.Faint))
	tables := e.tables()
	for i, t := range tables {
		fmt.Fprintln(w)
		if i == shownEntries && i < len(tables)-1 && !o.Verbose {
			fmt.Fprintf(w, "%sAnd %d more groups of components with other values; --verbose shows all.\n", indent, len(tables)-i)
			break
		}
		if t.before != t.after {
			fmt.Fprintf(w, "%s%s: %s\n", indent, o.before, t.before)
		}
		fmt.Fprintf(w, "%s%-*s %s\n", indent, len(o.before)+1, o.after+":", o.paint(t.after, color.Bold))
		o.writeRows(w, t.rows)
	}
	if text := o.explanation(e); text != "" {
		fmt.Fprintf(w, "\n%s\n", o.wrap(indent, o.shortenLists(text)))
	}
	for _, file := range blocksByFile(e.Verdict) {
		fmt.Fprintf(w, "\n%s\n", o.wrap(indent, file.intro()+"\n"+file.indented()))
	}
}

func (o *output) writeRows(w io.Writer, rows []row) {
	var lines []string
	for _, r := range rows {
		line := indent + oneLine(r.Path.ID())
		if count := r.count(); count != "" {
			line += "\t" + count
		}
		if r.accepted {
			line += " (accepted)"
		}
		if r.owner != "" {
			line += "\towner: " + oneLine(r.owner)
		}
		if who := o.connected(r.Topics); who != "" && who != "none" {
			line += "\tconnected: " + who
		}
		lines = append(lines, line)
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, line := range o.shorten(lines, shownLines) {
		fmt.Fprintln(columns, indent+line)
	}
	_ = columns.Flush() // w is a buffer
}
