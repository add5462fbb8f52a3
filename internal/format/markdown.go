package format

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

const (
	// markdownBytes keeps the whole under GitHub's limit for a comment, with room for the closing line.
	markdownBytes = 59000
	// listBytes is what one table or list may take, so that one finding leaves room for the next.
	listBytes = 8000
	// unfolded is how many rows, lines or lesser findings are shown before the rest fold away.
	unfolded = 8
	seeJSON  = "`--format json` leaves out nothing."
)

var (
	// Messages quote all of a user's text, and put commands in backticks.
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + "`[^`]*`")
	backticks  = regexp.MustCompile("`+")
	markup     = regexp.MustCompile("[\\\\`*\\[\\]<>&|~#$!]|\\b_|_\\b")
)

// fence is a run of backticks that is longer than any in the text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code shows text as it is. In a code span, GitHub acts on no HTML, link or mention.
func code(text string) string {
	text = oneLine(text)
	if strings.Contains(text, "`") || strings.TrimSpace(text) != text || text == "" {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

func codeBlock(language, text string) string {
	return fence(text, 3) + language + "\n" + Printable(text) + "\n" + fence(text, 3)
}

// inline turns a sentence into Markdown: what it quotes becomes code, and the rest is escaped.
func inline(text string) string {
	escape := func(prose string) string {
		return strings.ReplaceAll(markup.ReplaceAllString(oneLine(prose), `\$0`), "@", "@\u200b")
	}
	var out strings.Builder
	done := 0
	for _, match := range quotedText.FindAllStringIndex(text, -1) {
		quoted := text[match[0]+1 : match[1]-1]
		if strings.HasSuffix(text[:match[0]], "= ") { // a value in HCL keeps its quotes
			quoted = text[match[0]:match[1]]
		}
		out.WriteString(escape(text[done:match[0]]) + code(quoted))
		done = match[1]
	}
	return out.String() + escape(text[done:])
}

func details(summary, body string) string {
	return fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n\n</details>", summary, body)
}

// folded renders the first items, folds the next away, and says how many did not fit at all.
func folded(items []string, noun string, render func([]string) string) string {
	fit, size := 0, 0
	for ; fit < len(items) && size+len(items[fit]) <= listBytes; fit++ {
		size += len(items[fit]) + 1
	}
	shown := min(fit, unfolded)
	blocks := []string{render(items[:shown])}
	if fit > shown {
		blocks = append(blocks, details(andyx.Count(fit-shown, "more "+noun), render(items[shown:fit])))
	}
	if left := len(items) - fit; left > 0 {
		blocks = append(blocks, fmt.Sprintf("Left out: %s. %s", andyx.Count(left, "more "+noun), seeJSON))
	}
	return andyx.Paragraphs(blocks...)
}

// prose renders paragraphs, in which indented lines are code.
func prose(text string) string {
	var blocks []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		var indented []string
		for line := range strings.SplitSeq(paragraph, "\n") {
			if rest, ok := strings.CutPrefix(line, "  "); ok {
				indented = append(indented, rest)
			} else {
				blocks = append(blocks, inline(line))
			}
		}
		if indented != nil {
			blocks = append(blocks, folded(indented, "line", func(lines []string) string { return codeBlock("text", strings.Join(lines, "\n")) }))
		}
	}
	return andyx.Paragraphs(blocks...)
}

func (o *output) writeMarkdown(w *bytes.Buffer) {
	headline, reach := o.verdict()
	fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("**%s** %s", headline, inline(reach))))
	if len(o.Notes) > 0 {
		fmt.Fprintf(w, "\n%s\n", folded(o.Notes, "note", func(notes []string) string {
			return "> " + strings.ReplaceAll(prose(andyx.Paragraphs(notes...)), "\n", "\n> ")
		}))
	}
	var closing string
	for i, f := range o.Findings {
		section := "\n" + o.markdownFinding(f) + "\n"
		// Those that fail come first, so a few of them are always open.
		if i == unfolded/2 && len(o.Findings) > unfolded && !f.Fails || i == unfolded && closing == "" {
			fmt.Fprintf(w, "\n<details><summary>%s</summary>\n", andyx.Count(len(o.Findings)-i, "more finding"))
			closing = "\n</details>\n"
		}
		if w.Len()+len(section) > markdownBytes {
			closing += fmt.Sprintf("\nLeft out, to fit a comment: %s. %s\n", andyx.Count(len(o.Findings)-i, "more finding"), seeJSON)
			break
		}
		w.WriteString(section)
	}
	w.WriteString(closing)
}

func (o *output) markdownFinding(f review.Finding) string {
	var origin []string
	for _, part := range o.origin(f) {
		origin = append(origin, code(part))
	}
	blocks := []string{
		fmt.Sprintf("#### %s: %s", label(f), inline(f.Summary)), strings.Join(origin, ", "),
		o.markdownTable(f), prose(o.explanation(f)),
	}
	if len(f.AcceptBlocks) > 0 {
		blocks = append(blocks, inline(o.acceptIntro()), folded(f.AcceptBlocks, "block", func(blocks []string) string {
			return codeBlock("hcl", strings.Join(blocks, "\n"))
		}))
	}
	return andyx.Paragraphs(blocks...)
}

func (o *output) markdownTable(f review.Finding) string {
	row := func(cells ...string) string {
		if o.Connections == nil {
			cells = cells[:len(cells)-1]
		}
		for i, cell := range cells { // a pipe ends a cell even inside a code span
			cells[i] = strings.ReplaceAll(cell, "|", `\|`)
		}
		return "| " + strings.Join(cells, " | ") + " |"
	}
	var rows []string
	for _, group := range f.GroupedEffects() {
		for _, e := range group.Effects {
			component := code(e.Path.ID())
			if e.Accepted {
				component += " (accepted)"
			}
			rows = append(rows, row(component, fmt.Sprint(len(e.Topics)), inline(group.Before), "**"+inline(group.After)+"**", inline(o.connected(e.Topics))))
		}
	}
	if rows == nil {
		return ""
	}
	header := row("Component", "Topics", f.Aspect.String()+" "+strings.ToLower(o.before), o.after, "Connected") + "\n" + row("---", "--:", "---", "---", "---") + "\n"
	return folded(rows, "component", func(rows []string) string { return header + strings.Join(rows, "\n") })
}
