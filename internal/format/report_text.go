package format

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/prose"
)

// fact is one thing that the tree says beside a name.
type fact struct {
	text   string
	colour color.Attribute
}

func ownFact(text string) fact       { return fact{text, color.FgCyan} }
func inheritedFact(text string) fact { return fact{"(" + text + ")", color.Faint} }
func problemFact(text string) fact   { return fact{"! " + text, color.FgRed} }

func (r *audit) writeText(w io.Writer, s Style) {
	headline := fmt.Sprintf("Andy X: %s in %s, on the %s, read at %s.",
		andyx.Count(len(r.Of(andyx.Topic)), "topic"), andyx.Count(len(r.Of(andyx.Component)), "component"), r.Node, andyx.FormatInstant(r.GeneratedAt))
	fmt.Fprintln(w, s.paint(s.wrap("", headline), color.Bold))
	if n := len(r.broken); n > 0 {
		fmt.Fprintln(w, s.paint(s.wrap("", fmt.Sprintf("%s %s the policy.", r.countBroken(), andyx.Plural(n, "breaks", "break"))), color.FgRed))
	}
	fmt.Fprintln(w, s.wrap("", "Values in parentheses are inherited. A topic has the retention and the tokens of its component."))
	for _, tenant := range r.children[andyx.Path{}] {
		fmt.Fprintln(w)
		r.writeBranch(w, s, tenant, "", "")
	}
	if len(r.TokensElsewhere) > 0 {
		fmt.Fprintf(w, "\n%s\n", s.paint("Live tokens elsewhere that open these topics:", color.Bold))
	}
	for _, token := range r.TokensElsewhere {
		fmt.Fprintln(w, s.wrap("  ", oneLine(andyx.Quote(token.Scope.ID())+" has "+describeToken(token))))
	}
	for _, note := range r.Notes {
		note.Sentences = "Note: " + note.Sentences
		fmt.Fprintf(w, "\n%s\n", s.layOut("", prose.Text{note}))
	}
}

func (r *audit) countBroken() string {
	counts := map[string]int{}
	for _, findings := range r.broken {
		counts[findings[0].Kind]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, andyx.Count(counts[kind], kind))
	}
	return strings.Join(parts, " and ")
}

func describeToken(token andyx.Token) string {
	text := fmt.Sprintf("token %s: %s, until %s", token.Key, token.Purpose(), andyx.FormatInstant(token.ExpiresAt))
	if token.Description != "" {
		text += ", " + andyx.Quote(token.Description)
	}
	if !token.Works() {
		text += " (it " + token.WhyUnusable() + ")"
	}
	return text
}

// writeBranch starts the object's own line with first, and every line below it with rest.
func (r *audit) writeBranch(w io.Writer, s Style, p andyx.Path, first, rest string) {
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
	for _, token := range r.tokens[p] {
		line := describeToken(token)
		if rules := r.brokenRules(token.ID()); rules != nil {
			line += "  ! breaks " + strings.Join(rules, ", ")
		}
		fmt.Fprintln(w, s.wrap(margin+gap, oneLine(line)))
	}
	for i, child := range children {
		if i < len(children)-1 {
			r.writeBranch(w, s, child, rest+"├─ ", rest+"│  ")
		} else {
			r.writeBranch(w, s, child, rest+"└─ ", rest+"   ")
		}
	}
}

func (r *audit) facts(p andyx.Path) (facts []fact) {
	if p.Kind() == andyx.Topic {
		facts = r.clientFacts(p)
	} else {
		facts = levelFacts(p, r.chains[p])
	}
	switch owner := r.Policy.OwnerOf(p); {
	case owner != r.Policy.OwnerOf(p.Parent()):
		facts = append(facts, ownFact("owner "+owner))
	case owner != "" && p.Kind() == andyx.Component:
		facts = append(facts, inheritedFact("owner "+owner))
	}
	if r.Damaged[p] != nil {
		facts = append(facts, problemFact("damaged"))
	}
	if rules := r.brokenRules(p.ID()); rules != nil {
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
		if at := instant(chain[len(chain)-1].RetentionRecordedAt); at != "" {
			facts = append(facts, fact{"recorded at " + at, color.Reset})
		}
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

func (r *audit) clientFacts(topic andyx.Path) (facts []fact) {
	for i, connected := range [][]string{r.Connections[topic].Producers, r.Connections[topic].Subscriptions} {
		kind := andyx.Topic.Children()[i]
		names, deleted := r.names(topic, kind), r.deleted(topic, kind)
		for j, name := range names {
			if slices.Contains(deleted, name) {
				names[j] += " [marked as deleted]"
			}
			if slices.Contains(connected, name) {
				names[j] += " [connected]"
			}
		}
		if len(names) > 0 {
			facts = append(facts, fact{fmt.Sprintf("%s%s: %s", kind, andyx.Plural(len(names), "", "s"), strings.Join(names, ", ")), color.Reset})
		}
	}
	for _, c := range r.Clients[topic] {
		switch text := fmt.Sprintf("%s %s %s", c.Path.Kind(), c.Path.Name(), describeMissing(c)); {
		case c.MissingTokens == nil:
		case c.Deleted:
			facts = append(facts, fact{text + " [marked as deleted]", color.Reset})
		default:
			facts = append(facts, problemFact(text))
		}
	}
	if r.softTTLBlocked(topic) {
		facts = append(facts, problemFact("the soft TTL waits for a subscription that is marked as deleted"))
	}
	return facts
}
