package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// Finding is one thing that a rule has found.
type Finding struct {
	Rule     *Rule
	Severity Severity // the rule's, unless the check raises it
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
	// Holds is the components in an undeclared object, with what applies to them.
	Holds []Effect
	// Settings is those that differ between a state and the node.
	Settings []SettingChange
	// StopsApply says that the apply will fail, whatever the policy makes of it.
	StopsApply bool
	// Importable says that an import of the object is a way out.
	Importable bool

	// Overrides is the levels whose own retention keeps their topics from being affected.
	Overrides []andyx.LevelRetention

	// What the policy makes of it.
	PolicyFile      string
	Accepted, Fails bool
	AcceptedBy      []*Acceptance
	AcceptBlocks    []AcceptBlock // what to add to the policy to accept a finding that fails
	Owner           string        // of the object at Path
	Owners, Asked   []string      // of all that it affects, and of the part that is not accepted
	acceptedPart    string
	whyNot          []string // why a block that names it does not count

	// Known says that an earlier run has found it, and it is no worse. Reported says that it would fail otherwise.
	Known, Reported bool

	// Err is the read that failed, which kept the rules in Unchecked from running.
	Err       error
	Unchecked []*Rule

	worse        worseFunc           // of its Effects
	needsToken   andyx.Path          // the level whose token clients come to need
	lasting      bool                // it is about a state and not a change, so its block does not expire
	withContents bool                // for a reader, it stands for the same rule's findings below it
	together     func([]Entry) Entry // makes one entry of several, if its rule has a way of its own
	once         bool                // many changes give this same finding, and one of them stands for all
	narrow       bool                // a block for Path would accept too much, so the blocks cover Topics
	newToken     bool                // it is about a token that has no key yet
	noBlock      bool                // no block is worth printing
	kind         string              // of the change, for when Path is not known
	unaffected   []andyx.Path        // the components below Path whose topics it does not affect
}

// Kind is the kind of object that causes the finding, or andyx.TokenKind.
func (f Finding) Kind() string {
	switch {
	case f.TokenKey != "" || f.newToken:
		return andyx.TokenKind
	case !known(f.Path):
		return f.kind
	}
	return f.Path.Kind().String()
}

// ID is that object's id. It is empty while it is not known.
func (f Finding) ID() string {
	if f.TokenKey != "" {
		return andyx.TokenID{Scope: f.Path, Key: f.TokenKey}.ID()
	}
	return f.Path.ID()
}

// compare puts those that fail first, and the accepted ones last.
func (f Finding) compare(other Finding) int {
	return cmp.Or(compareBool(other.Fails, f.Fails), compareBool(f.Accepted, other.Accepted), cmp.Compare(other.Severity, f.Severity),
		cmp.Compare(f.Rule.Name, other.Rule.Name), f.Path.Compare(other.Path), cmp.Compare(f.Summary, other.Summary), cmp.Compare(f.Detail, other.Detail))
}

// Aspect is a part of what a topic inherits.
type Aspect int

// The aspects.
const (
	Retention Aspect = iota
	Access
)

func (a Aspect) String() string { return [...]string{"Retention", "Access"}[a] }

func (a Aspect) settings() []andyx.Setting {
	return [...][]andyx.Setting{{andyx.SettingRetention}, {andyx.SettingAuthorization, andyx.SettingActive}}[a]
}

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

// EffectGroup is the effects that have the same before and after.
type EffectGroup struct {
	Before, After string
	Effects       []Effect
}

// GroupedEffects groups the effects, in the order of their first component.
func (f Finding) GroupedEffects() (groups []EffectGroup) {
	index := map[[2]string]int{}
	for _, e := range f.Effects {
		key := [2]string{f.Aspect.Describe(e.Before), e.DescribeAfter(f.Aspect)}
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, EffectGroup{Before: key[0], After: key[1]})
		}
		groups[index[key]].Effects = append(groups[index[key]].Effects, e)
	}
	return groups
}

// Explanation is the detail, followed by each affected component with its number of topics.
func (f Finding) Explanation() string {
	texts := []string{f.Detail}
	for _, group := range f.GroupedEffects() {
		lines := []string{fmt.Sprintf("Before: %s. After: %s.", group.Before, group.After)}
		if group.Before == group.After {
			lines[0] = fmt.Sprintf("Effective value: %s.", group.After)
		}
		for _, e := range group.Effects {
			line := "  " + e.Path.String()
			if e.Path.Kind() == andyx.Component {
				line += ": " + andyx.Count(len(e.Topics), "topic")
			}
			if e.Accepted {
				line += " (accepted)"
			}
			if e.Owner != "" {
				line += ", owned by " + andyx.Quote(e.Owner)
			}
			lines = append(lines, line)
		}
		texts = append(texts, strings.Join(lines, "\n"))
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

// write fills in the text. The summary starts with a capital.
func (f *Finding) write(summary string, detail ...string) {
	f.Summary, f.Detail = andyx.Sentence(summary), andyx.Paragraphs(detail...)
}

// about makes the finding be about this object, and if it is a topic, affect it.
func (f Finding) about(resource Resource, p andyx.Path) Finding {
	f.Resource, f.Path = resource, p
	if p.Kind() == andyx.Topic && f.Topics == nil {
		f.Topics = []andyx.Path{p}
	}
	return f
}

func (f *Finding) anyEffect(match func(Effect) bool) bool {
	return slices.ContainsFunc(f.Effects, match)
}

func newFinding(summary string, detail ...string) (f Finding) {
	f.write(summary, detail...)
	return f
}

func tokenFinding(resource Resource, id andyx.TokenID, predicate string, detail ...string) Finding {
	f := newFinding(fmt.Sprintf("%s %s", id, predicate), detail...)
	f.Resource, f.Path, f.TokenKey = resource, id.Scope, id.Key
	return f
}

// one is a check's result with one finding.
func one(f Finding) ([]Finding, error) { return []Finding{f}, nil }

// perChange is a rule's result with one finding for each changed setting.
func perChange(changes andyx.Changes, describe func(andyx.Change) (summary, detail string)) (findings []Finding) {
	for _, change := range changes {
		summary, detail := describe(change)
		findings = append(findings, Finding{Setting: change.Setting, Summary: summary, Detail: detail})
	}
	return findings
}

// lasting marks findings that are about a state, and not about a change.
func lasting(findings []Finding) []Finding {
	for i := range findings {
		findings[i].lasting = true
	}
	return findings
}
