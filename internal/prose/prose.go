// Package prose holds text with its structure, so that each format can lay it out without parsing it.
package prose

import (
	"slices"
	"strings"
)

// Paragraph is whole sentences, and the lines of a list or of code that follow them.
type Paragraph struct {
	Sentences string
	Lines     []string
}

// String indents the lines, because Terraform does not rewrap those.
func (p Paragraph) String() string {
	return strings.TrimPrefix(strings.Join(append([]string{p.Sentences}, p.Lines...), "\n  "), "\n")
}

// Text is paragraphs. Its methods leave the receiver as it is.
type Text []Paragraph

// New has a paragraph for each string that is not empty.
func New(paragraphs ...string) (text Text) {
	for _, sentences := range paragraphs {
		if sentences != "" {
			text = append(text, Paragraph{Sentences: sentences})
		}
	}
	return text
}

// List is one paragraph with lines. It is empty without any.
func List(sentences string, lines ...string) Text {
	if len(lines) == 0 {
		return nil
	}
	return Text{{sentences, lines}}
}

// Then adds paragraphs, as New does.
func (t Text) Then(paragraphs ...string) Text { return t.And(New(paragraphs...)) }

// And adds other texts.
func (t Text) And(others ...Text) Text { return slices.Concat(t, slices.Concat(others...)) }

// Strings has one string for each paragraph. It is never nil.
func (t Text) Strings() []string {
	paragraphs := make([]string, len(t))
	for i, p := range t {
		paragraphs[i] = p.String()
	}
	return paragraphs
}

func (t Text) String() string { return strings.Join(t.Strings(), "\n\n") }
