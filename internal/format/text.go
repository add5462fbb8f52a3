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
	case f.Rule.Severity == review.Warning:
		return color.FgYellow
	}
	return color.FgRed
}

func (o *output) writeText(w io.Writer, s Style) {
	headline, reach := o.verdict()
	colour := color.FgGreen
	if o.Fails() {
		colour = color.FgRed
	}
	fmt.Fprintln(w, s.paint(headline, color.Bold, colour))
	if reach != "" {
		fmt.Fprintln(w, s.wrap("", reach))
	}
	for _, note := range o.Notes {
		fmt.Fprintf(w, "\n%s\n", s.wrap("", "Note: "+note))
	}
	const indent = "  "
	for _, f := range o.Findings {
		fmt.Fprintf(w, "\n%s\n%s\n", s.paint(s.wrap("", label(f)+": "+f.Summary), color.Bold, severityColour(f)),
			s.paint(indent+oneLine(strings.Join(o.origin(f), ", ")), color.Faint))
		for _, group := range f.GroupedEffects() {
			fmt.Fprintln(w)
			if group.Before != group.After {
				fmt.Fprintf(w, "%s%s: %s\n", indent, o.before, group.Before)
			}
			fmt.Fprintf(w, "%s%-*s %s\n", indent, len(o.before)+1, o.after+":", s.paint(group.After, color.Bold))
			o.writeEffects(w, indent+indent, group.Effects)
		}
		if text := o.explanation(f); text != "" {
			fmt.Fprintf(w, "\n%s\n", s.wrap(indent, text))
		}
		if len(f.AcceptBlocks) > 0 {
			blocks := "  " + strings.ReplaceAll(strings.Join(f.AcceptBlocks, "\n"), "\n", "\n  ")
			fmt.Fprintf(w, "\n%s\n", s.wrap(indent, o.acceptIntro()+"\n"+blocks))
		}
	}
}

func (o *output) writeEffects(w io.Writer, indent string, effects []review.Effect) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, e := range effects {
		row := indent + oneLine(e.Path.ID())
		if e.Path.Kind() == andyx.Component {
			row += "\t" + andyx.Count(len(e.Topics), "topic")
		}
		if e.Accepted {
			row += " (accepted)"
		}
		if who := o.connected(e.Topics); who != "" && who != "none" {
			row += "\tconnected: " + who
		}
		fmt.Fprintln(table, row)
	}
	_ = table.Flush() // w is a buffer
}
