package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
)

// target is something that an accept block must cover: an affected topic, or else the finding's own object.
type target struct {
	path   andyx.Path
	key    string            // of a token, whose scope is path
	ttl    andyx.OptionalTTL // the shortest TTL that it loses messages to
	accept *acceptance
}

func (f *Finding) targets() (targets []target) {
	if f.TokenKey != "" {
		return []target{{path: f.Path, key: f.TokenKey}}
	}
	for _, e := range f.Effects {
		for _, topic := range e.Topics {
			targets = append(targets, target{path: topic, ttl: e.ttl})
		}
		if len(f.Topics) == 0 || len(e.Topics) == 0 && e.Path.Kind() == andyx.Component {
			targets = append(targets, target{path: e.Path})
		}
	}
	if len(f.Effects) == 0 {
		for _, topic := range f.Topics {
			targets = append(targets, target{path: topic})
		}
	}
	if targets == nil {
		return []target{{path: f.Path}}
	}
	return targets
}

func (t target) id() string { return andyx.TokenID{Scope: t.path, Key: t.key}.ID() }

// acceptFor finds the nearest block that covers a target.
func (p *Policy) acceptFor(rule *Rule, kind string, t target) *acceptance {
	ids := append(andyx.IDs(t.path.Lineage()), t.id())
	for _, id := range slices.Backward(ids) {
		for _, a := range p.accepts[id] {
			if a.rule == rule && (a.kinds == nil || slices.Contains(a.kinds, kind)) && (!a.ttl.Set || t.ttl.Set && !t.ttl.ShorterThan(a.ttl)) {
				return &a
			}
		}
	}
	return nil
}

func (p *Policy) decideAll(findings []Finding) {
	for i := range findings {
		findings[i].PolicyFile = p.File
		p.decide(&findings[i])
	}
}

// decide says whether a finding is accepted and whether it fails, and prepares the blocks that would accept it.
func (p *Policy) decide(f *Finding) {
	if f.Err != nil { // nothing is known of these rules, so the worst is assumed
		f.Fails = slices.ContainsFunc(f.Unchecked, func(rule *Rule) bool {
			return p.FailOn.Includes(rule) && p.acceptFor(rule, f.Kind(), target{path: f.Path}) == nil
		}) || p.FailOn.Includes(f.Rule)
		return
	}
	targets := f.targets()
	for i, t := range targets {
		a := p.acceptFor(f.Rule, f.Kind(), t)
		targets[i].accept = a
		if a != nil && a.reason != "" && !slices.Contains(f.Reasons, a.reason) {
			f.Reasons = append(f.Reasons, a.reason)
		}
	}
	open := slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.accept != nil })
	f.Accepted = len(open) == 0
	if f.Accepted {
		return
	}
	f.partlyAccepted, f.Fails = len(open) < len(targets), p.FailOn.Includes(f.Rule)
	f.markAccepted(open)
	if f.Fails && f.Rule.Severity != Error && known(f.Path) && !f.noBlock {
		others := slices.Clone(f.unaffected)
		for _, t := range targets {
			if t.accept != nil {
				others = append(others, t.path)
			}
		}
		f.AcceptBlocks = f.cover(open, others)
	}
}

// markAccepted shows a reader of a partly accepted finding which components are left to decide on.
func (f *Finding) markAccepted(open []target) {
	undecided := map[andyx.Path]bool{}
	for _, t := range open { // a topic, or a component without topics
		undecided[t.path], undecided[t.path.Parent()] = true, true
	}
	for _, topic := range f.Topics {
		if !undecided[topic] {
			f.acceptedTopics++
		}
	}
	for i, e := range f.Effects {
		f.Effects[i].Accepted = e.Path.Kind() == andyx.Component && !undecided[e.Path]
	}
}

// cover writes the fewest accept blocks that cover the open targets and none of the other paths. Each is as far
// down as it can be, but stops at a component, so that the component's next topic is covered too.
func (f *Finding) cover(open []target, others []andyx.Path) (blocks []string) {
	if len(f.Effects) == 0 && len(others) == 0 && (len(f.Topics) == 0 || !f.narrow) {
		return []string{f.acceptBlock(f.ID(), open)}
	}
	impure := map[andyx.Path]bool{}
	for _, other := range others {
		for _, level := range other.Lineage() {
			impure[level] = true
		}
	}
	var roots []andyx.Path
	groups := map[andyx.Path][]target{}
	for _, t := range open {
		root := t.path
		for root != f.Path && known(root.Parent()) && !impure[root.Parent()] {
			root = root.Parent()
		}
		if groups[root] == nil {
			roots = append(roots, root)
		}
		groups[root] = append(groups[root], t)
	}
	for _, root := range roots {
		scope := groups[root][0].path
		for scope != root && (!scope.Kind().IsLevel() || slices.ContainsFunc(groups[root], func(t target) bool { return !scope.Contains(t.path) })) {
			scope = scope.Parent()
		}
		blocks = append(blocks, f.acceptBlock(scope.ID(), groups[root]))
	}
	return blocks
}

func (f *Finding) acceptBlock(id string, targets []target) string {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("accept", []string{f.Rule.Name, id}).Body()
	var shortest andyx.OptionalTTL
	for _, t := range targets {
		if t.ttl.ShorterThan(shortest) {
			shortest = t.ttl
		}
	}
	if shortest.Set {
		body.SetAttributeValue("ttl", cty.StringVal(shortest.String()))
	}
	body.SetAttributeValue("reason", cty.StringVal(""))
	return strings.TrimSpace(string(file.Bytes()))
}

// Acceptance says what the policy has accepted of the finding, and why. It is empty if nothing is.
func (f Finding) Acceptance() string {
	var text string
	switch {
	case f.Accepted:
		text = "The policy accepts this."
	case f.partlyAccepted:
		text = fmt.Sprintf("The policy accepts this for only %d of the affected topics.", f.acceptedTopics)
	}
	if len(f.Reasons) > 0 {
		text += " Reason: " + andyx.QuoteAll(f.Reasons)
	}
	return text
}
