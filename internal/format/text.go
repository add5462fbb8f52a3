package format

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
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

// wrap indents sentences, and breaks their lines.
func (s Style) wrap(margin, sentences string) string {
	return margin + strings.ReplaceAll(wordwrap.WrapString(oneLine(sentences), uint(s.Width-len(margin))), "\n", "\n"+margin)
}

// layOut wraps each paragraph, and indents its lines further without breaking them.
func (s Style) layOut(margin string, text prose.Text) string {
	paragraphs := make([]string, len(text))
	for i, paragraph := range text {
		lines := []string{s.wrap(margin, paragraph.Sentences)}
		for _, line := range paragraph.Lines {
			lines = append(lines, margin+indent+oneLine(line))
		}
		paragraphs[i] = strings.Join(lines, "\n")
	}
	return andyx.Paragraphs(paragraphs...)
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
	return append(items[:most:most], fmt.Sprintf("and %d more; %s", len(items)-most, how))
}

// shortenLists shortens the lines of each paragraph.
func shortenLists(text prose.Text, how string) prose.Text {
	short := slices.Clone(text)
	for i := range short {
		short[i].Lines = shorten(short[i].Lines, shownLines-1, how)
	}
	return short
}

func (s Style) shorten(items []string, most int) []string {
	if s.Verbose {
		return items
	}
	return shorten(items, most, seeVerbose)
}

func (s Style) shortenLists(text prose.Text) prose.Text {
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
		note.Sentences = "Note: " + note.Sentences
		fmt.Fprintf(w, "\n%s\n", o.layOut("", o.shortenLists(prose.Text{note})))
	}
}

// writeList breaks no line, so that each item takes one.
func (o *output) writeList(w io.Writer, title string, items []string, most int) {
	if len(items) > 0 {
		fmt.Fprintf(w, "\n%s\n", o.paint(title, color.Bold))
	}
	for _, item := range o.shorten(items, most) {
		fmt.Fprintln(w, indent+oneLine(item))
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
		if !t.unchanged() {
			fmt.Fprintf(w, "%s%s: %s\n", indent, o.before, t.before)
		}
		fmt.Fprintf(w, "%s%-*s %s\n", indent, len(o.before)+1, o.after+":", o.paint(t.after, color.Bold))
		o.writeRows(w, t.rows)
	}
	if text := o.explanation(e); len(text) > 0 {
		fmt.Fprintf(w, "\n%s\n", o.layOut(indent, o.shortenLists(text)))
	}
	for _, file := range blocksByFile(e.Verdict) {
		fmt.Fprintf(w, "\n%s\n", o.layOut(indent, file.text()))
	}
}

func (o *output) writeRows(w io.Writer, rows []row) {
	var lines []string
	for _, r := range rows {
		line := oneLine(r.Path.ID())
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
		fmt.Fprintln(columns, indent+indent+line)
	}
	_ = columns.Flush() // w is a buffer
}
