package format

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"terraform-provider-andyx/internal/andyx"
)

// fact is one thing that the tree says beside a name.
type fact struct {
	text   string
	colour color.Attribute
}

func ownFact(text string) fact       { return fact{text, color.FgCyan} }
func inheritedFact(text string) fact { return fact{"(" + text + ")", color.Faint} }
func problemFact(text string) fact   { return fact{"! " + text, color.FgRed} }

func (r *report) writeText(w io.Writer, s Style) {
	headline := fmt.Sprintf("Andy X: %s in %s, on the %s.",
		andyx.Count(len(r.Of(andyx.Topic)), "topic"), andyx.Count(len(r.Of(andyx.Component)), "component"), r.Node)
	fmt.Fprintln(w, s.paint(s.wrap("", headline), color.Bold))
	if n := len(r.broken); n > 0 {
		fmt.Fprintln(w, s.paint(s.wrap("", fmt.Sprintf("%s %s the policy.", andyx.Count(n, "component"), andyx.Plural(n, "breaks", "break"))), color.FgRed))
	}
	fmt.Fprintln(w, s.wrap("", "Values in parentheses are inherited. A topic has the retention and the tokens of its component."))
	for _, tenant := range r.children[andyx.Path{}] {
		fmt.Fprintln(w)
		r.writeBranch(w, s, tenant, "", "")
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "\n%s\n", s.wrap("", "Note: "+note))
	}
}

// writeBranch starts the object's own line with first, and every line below it with rest.
func (r *report) writeBranch(w io.Writer, s Style, p andyx.Path, first, rest string) {
	name, children, margin := oneLine(p.Name()), r.children[p], rest+"│ "
	used := utf8.RuneCountInString(first + name)
	if p.Kind() == andyx.Topic {
		children = nil // they are among its facts
	} else {
		name = s.paint(name, color.Bold)
	}
	if len(children) == 0 {
		margin = rest + "  "
	}
	fmt.Fprint(w, first, name)
	const gap = "  "
	indent := utf8.RuneCountInString(margin)
	for _, f := range r.facts(p) {
		for line := range strings.SplitSeq(wordwrap.WrapString(oneLine(f.text), uint(max(s.Width-indent-len(gap), 1))), "\n") {
			width := len(gap) + utf8.RuneCountInString(line)
			used += width
			if used > s.Width {
				fmt.Fprint(w, "\n", margin)
				used = indent + width
			}
			fmt.Fprint(w, gap, s.paint(line, f.colour))
		}
	}
	fmt.Fprintln(w)
	for i, child := range children {
		if i < len(children)-1 {
			r.writeBranch(w, s, child, rest+"├─ ", rest+"│  ")
		} else {
			r.writeBranch(w, s, child, rest+"└─ ", rest+"   ")
		}
	}
}

func (r *report) facts(p andyx.Path) (facts []fact) {
	if p.Kind() == andyx.Topic {
		facts = r.clientFacts(p)
	} else {
		facts = levelFacts(p, r.chains[p])
	}
	if r.Damaged[p] != nil {
		facts = append(facts, problemFact("damaged"))
	}
	if rules := r.brokenRules(p); rules != nil {
		facts = append(facts, problemFact("breaks "+strings.Join(rules, ", ")))
	}
	return facts
}

func levelFacts(p andyx.Path, chain andyx.Chain) (facts []fact) {
	if chain == nil {
		return []fact{problemFact("retention and tokens unknown")}
	}
	if retention := chain.Retention(); retention.Source == p {
		facts = append(facts, ownFact(retention.Retention.String()))
	} else {
		facts = append(facts, inheritedFact(retention.String()))
	}
	tokens := chain.RequiredTokens()
	if len(tokens) == 0 {
		facts = append(facts, inheritedFact("no token needed"))
	}
	for _, level := range tokens {
		if level == p {
			facts = append(facts, ownFact("needs its own token"))
		} else {
			facts = append(facts, inheritedFact("needs a token of "+andyx.Quote(level.ID())))
		}
	}
	if !chain[0].Active {
		facts = append(facts, problemFact("tenant inactive"))
	}
	return facts
}

func (r *report) clientFacts(topic andyx.Path) (facts []fact) {
	for i, connected := range [][]string{r.Connections[topic].Producers, r.Connections[topic].Subscriptions} {
		kind := andyx.Topic.Children()[i]
		names := r.names(topic, kind)
		for j, name := range names {
			if slices.Contains(connected, name) {
				names[j] += " [connected]"
			}
		}
		if len(names) > 0 {
			facts = append(facts, fact{fmt.Sprintf("%s%s: %s", kind, andyx.Plural(len(names), "", "s"), strings.Join(names, ", ")), color.Reset})
		}
	}
	return facts
}
