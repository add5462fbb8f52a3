package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// Finding is one thing that a rule has found.
type Finding struct {
	Rule *Rule
	Resource
	// Path is the object that causes it. For a token it is the scope, and TokenKey is set.
	Path     andyx.Path
	TokenKey string
	// Setting is the argument to point at, if there is one.
	Setting andyx.Setting
	// Summary is one line. Detail is paragraphs, in which an indented line is code.
	Summary, Detail string
	// Topics is the existing topics that it affects.
	Topics []andyx.Path
	// Effects says what changes for each component, of the Aspect that the rule is about.
	Effects []Effect
	Aspect  Aspect
	// Importable says that an import of the object is a way out.
	Importable bool

	// Err is the read that failed, which kept the rules in Unchecked from running.
	Err       error
	Unchecked []*Rule
}

// Aspect is a part of what a topic inherits.
type Aspect int

// The aspects.
const (
	Retention Aspect = iota
	Access
)

// Describe says what applies at the end of a chain.
func (a Aspect) Describe(chain andyx.Chain) string {
	switch tokens := chain.RequiredTokens(); {
	case a == Retention:
		return chain.Retention().String()
	case !chain[0].Active:
		return "tenant inactive"
	case len(tokens) > 0:
		return "a token of " + strings.Join(quoted(tokens), " and of ")
	}
	return "open to any client"
}

// Explanation is the detail, followed by each affected component with its number of topics.
func (f Finding) Explanation() string {
	var order []string
	components := map[string][]string{}
	for _, e := range f.Effects {
		change := fmt.Sprintf("Before: %s. After: %s.", f.Aspect.Describe(e.Before), e.DescribeAfter(f.Aspect))
		if f.Aspect.Describe(e.Before) == e.DescribeAfter(f.Aspect) {
			change = fmt.Sprintf("It stays: %s.", e.DescribeAfter(f.Aspect))
		}
		if components[change] == nil {
			order = append(order, change)
		}
		line := "  " + e.Path.String()
		if e.Path.Kind() == andyx.Component {
			line += ": " + andyx.Count(len(e.Topics), "topic")
		}
		components[change] = append(components[change], line)
	}
	texts := []string{f.Detail}
	for _, change := range order {
		texts = append(texts, change+"\n"+strings.Join(components[change], "\n"))
	}
	return andyx.Paragraphs(texts...)
}

func quoted(paths []andyx.Path) []string {
	texts := make([]string, len(paths))
	for i, p := range paths {
		texts[i] = andyx.Quote(p.ID())
	}
	return texts
}

// newFinding is a rule's result with one finding. The summary starts with a capital.
func newFinding(summary string, detail ...string) []Finding {
	return []Finding{{Summary: andyx.Sentence(summary), Detail: andyx.Paragraphs(detail...)}}
}

// perChange is a rule's result with one finding for each changed setting.
func perChange(changes andyx.Changes, describe func(andyx.Change) (summary, detail string)) (findings []Finding) {
	for _, change := range changes {
		summary, detail := describe(change)
		findings = append(findings, Finding{Setting: change.Setting, Summary: summary, Detail: detail})
	}
	return findings
}

// withPath makes the findings be about another object than the change's own.
func withPath(p andyx.Path, findings []Finding) []Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Path = p
	}
	return findings
}
