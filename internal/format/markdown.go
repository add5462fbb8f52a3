package format

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

const (
	// markdownBytes keeps the whole under GitHub's limit for a comment, with room for the lines that say what was left out.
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
	escape := func(words string) string {
		return strings.ReplaceAll(markup.ReplaceAllString(oneLine(words), `\$0`), "@", "@\u200b")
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

// markdownText shows each paragraph's lines as code.
func markdownText(text prose.Text) string {
	var blocks []string
	for _, paragraph := range text {
		blocks = append(blocks, inline(paragraph.Sentences))
		if paragraph.Lines != nil {
			blocks = append(blocks, folded(paragraph.Lines, "line", func(lines []string) string { return codeBlock("text", strings.Join(lines, "\n")) }))
		}
	}
	return andyx.Paragraphs(blocks...)
}

// writeMarkdown gives the room to what blocks first, then to the account and the notes, and last to the other findings.
func (o *output) writeMarkdown(w *bytes.Buffer) {
	headline, reach, _ := o.verdict()
	opening := andyx.Paragraphs(strings.TrimSpace(fmt.Sprintf("**%s** %s", inline(headline), inline(reach))), o.mentions()) + "\n"
	room := markdownBytes - len(opening)
	take := func(what, text string) string {
		if text = section(text); len(text) > room {
			text = section(fmt.Sprintf("Left out, to fit a comment: %s. %s", what, seeJSON))
		}
		room -= len(text)
		return text
	}
	blocking := o.markdownEntries(o.blocking, unfolded, room)
	room -= len(blocking)
	account := take("the planned changes", o.markdownAccount())
	notes := take("the notes", o.markdownNotes())
	accepted := take("the accepted findings", markdownList("Accepted", o.acceptedLines()))
	resolved := take("the resolved findings", markdownList("Resolved since the earlier result", o.resolvedLines()))
	w.WriteString(opening + blocking + account + o.markdownEntries(o.details(), unfolded/2, room) + accepted + resolved + notes)
}

func (o *output) markdownNotes() string {
	if len(o.notes) == 0 {
		return ""
	}
	rendered := make([]string, len(o.notes))
	for i, note := range o.notes {
		rendered[i] = markdownText(shortenLists(prose.Text{note}, "`--format json` lists all"))
	}
	return folded(rendered, "note", func(notes []string) string {
		return "> " + strings.ReplaceAll(andyx.Paragraphs(notes...), "\n", "\n> ")
	})
}

func section(text string) string {
	if text == "" {
		return ""
	}
	return "\n" + text + "\n"
}

// markdownEntries folds all but the first few away. An entry that does not fit still gets its heading, if that does.
func (o *output) markdownEntries(entries []entry, open, room int) string {
	var w strings.Builder
	var closing string
	for i, e := range entries {
		if i == open {
			fmt.Fprintf(&w, "\n<details><summary>%s</summary>\n", andyx.Count(len(entries)-i, "more finding"))
			closing = "\n</details>\n"
		}
		text := section(o.markdownEntry(e))
		if w.Len()+len(text) > room {
			text = section(andyx.Paragraphs(markdownHeading(e), "Left out: its details. "+seeJSON))
		}
		if w.Len()+len(text) > room {
			closing += fmt.Sprintf("\nLeft out, to fit a comment: %s. %s\n", andyx.Count(len(entries)-i, "more finding"), seeJSON)
			break
		}
		w.WriteString(text)
	}
	return w.String() + closing
}

func markdownHeading(e entry) string { return fmt.Sprintf("#### %s: %s", e.label(), inline(e.Summary)) }

var handles = regexp.MustCompile(`^@[A-Za-z0-9][\w./-]*( +@[A-Za-z0-9][\w./-]*)*$`)

// mentions is the only place where text can notify someone.
func (o *output) mentions() string {
	const most = 50 // GitHub notifies no more for one comment
	var names []string
	for _, e := range o.blocking {
		names = append(names, e.Asked...)
	}
	for _, e := range slices.Concat(o.blocking, o.lesser, o.accepted) { // they have no say, so an accepted loss is news to them too
		if e.Severity >= finding.Danger && (e.Fails || o.drift == nil) {
			names = append(names, e.ClientOwners...)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for i, name := range names {
		if !handles.MatchString(name) {
			names[i] = code(fmt.Sprintf("%.100s", name))
		}
	}
	if len(names) > most {
		names = append(names[:most], "and others")
	}
	if names == nil {
		return ""
	}
	return "The findings affect what these own: " + strings.Join(names, ", ")
}

func markdownList(title string, lines []string) string {
	if lines == nil {
		return ""
	}
	items := make([]string, len(lines))
	for i, line := range lines {
		items[i] = "- " + inline(line)
	}
	return "#### " + title + "\n\n" + folded(items, "line", func(items []string) string { return strings.Join(items, "\n") })
}

func tableRow(cells ...string) string {
	for i, cell := range cells { // a pipe ends a cell even inside a code span
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

func (o *output) markdownAccount() string {
	var rows []string
	for _, row := range o.account() {
		rows = append(rows, tableRow(row.action, inline(row.object), inline(row.applies)))
	}
	if rows == nil {
		return ""
	}
	return "#### Planned changes\n\n" + folded(rows, "change", func(rows []string) string {
		return "| | Object | What applies |\n|---|---|---|\n" + strings.Join(rows, "\n")
	})
}

func (o *output) markdownEntry(e entry) string {
	var origin []string
	for _, part := range o.origin(e) {
		origin = append(origin, code(part))
	}
	blocks := []string{
		markdownHeading(e), strings.Join(origin, ", "),
		o.markdownTable(e), markdownText(o.explanation(e)),
	}
	for i, file := range blocksByFile(e.Verdict) {
		if i == unfolded {
			blocks = append(blocks, "Left out: the blocks for further files. "+seeJSON)
			break
		}
		blocks = append(blocks, inline(file.intro()), folded(file.blocks, "block", func(blocks []string) string {
			return codeBlock("hcl", strings.Join(blocks, "\n"))
		}))
	}
	return andyx.Paragraphs(blocks...)
}

func (o *output) markdownTable(e entry) string {
	owned := slices.ContainsFunc(e.rows, func(r row) bool { return r.owner != "" })
	line := func(owner, connected string, cells ...string) string {
		if owned {
			cells = append(cells, owner)
		}
		if o.connections != nil {
			cells = append(cells, connected)
		}
		return tableRow(cells...)
	}
	var rows []string
	for _, t := range e.tables() {
		for _, r := range t.rows {
			component, owner := code(r.Path.ID()), "none"
			if r.accepted {
				component += " (accepted)"
			}
			if r.owner != "" {
				owner = code(r.owner)
			}
			rows = append(rows, line(owner, inline(o.connected(r.Topics)), component, r.number(), inline(t.before), "**"+inline(t.after)+"**"))
		}
	}
	if rows == nil {
		return ""
	}
	header := line("Owner", "Connected", "Component", "Topics", e.Aspect.String()+" "+strings.ToLower(o.before), o.after) + "\n" + line("---", "---", "---", "--:", "---", "---") + "\n"
	return folded(rows, "component", func(rows []string) string { return header + strings.Join(rows, "\n") })
}
