package review

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// Acceptance is an accept block of the policy.
type Acceptance struct {
	block
	Reason  string
	Expires string // as the file has it

	rule     *Rule
	ttl      andyx.OptionalTTL
	kinds    []string
	level    andyx.Path // whose token clients may come to need
	settings []andyx.Setting
	end      time.Time // zero if it never ends
}

func (a *Acceptance) expired(now time.Time) bool { return !a.end.IsZero() && !now.Before(a.end) }

func (a *Acceptance) matches(f *Finding, t target) bool {
	return a.rule == f.Rule && (a.kinds == nil || slices.Contains(a.kinds, f.Kind())) &&
		(!a.ttl.Set || t.ttl.Set && !t.ttl.ShorterThan(a.ttl)) &&
		(!known(a.level) || a.level == f.needsToken) &&
		(a.settings == nil || t.setting.Among(a.settings))
}

// target is something that an accept block must cover: an affected topic, or else the finding's own object.
type target struct {
	path    andyx.Path
	key     string            // of the token that the finding is about
	ttl     andyx.OptionalTTL // the shortest TTL that it loses messages to
	setting andyx.Setting     // one that differs from the state
}

func (f *Finding) targets() (targets []target) {
	if f.TokenKey != "" {
		for _, p := range slices.Concat([]andyx.Path{f.Path}, f.Topics) { // a topic behind the token can have another owner
			targets = append(targets, target{path: p, key: f.TokenKey})
		}
		return targets
	}
	// Without a topic that is affected in every order, the apply can find only the level itself, and needs a block for that.
	certain := f.anyEffect(func(e Effect) bool {
		return len(e.Topics) > 0 && !slices.ContainsFunc(e.with, func(d *delta) bool { return !d.happened && d.path.Kind() > f.Path.Kind() })
	})
	for _, e := range f.Effects {
		for _, topic := range e.Topics {
			targets = append(targets, target{path: topic, ttl: e.ttl})
		}
		if len(e.Topics) == 0 && (!certain || e.Path.Kind() == andyx.Component) {
			targets = append(targets, target{path: e.Path})
		}
	}
	if len(f.Effects) == 0 {
		for _, topic := range f.Topics {
			targets = append(targets, target{path: topic})
		}
	}
	if targets == nil {
		targets = []target{{path: f.Path}}
	}
	if f.Settings == nil {
		return targets
	}
	var each []target
	for _, s := range f.Settings {
		for _, t := range targets {
			each = append(each, target{path: t.path, setting: s.Name})
		}
	}
	return each
}

// matching lists the blocks that name a target, the nearest first, whether or not they count.
func (p *Policy) matching(f *Finding, t target) iter.Seq[*Acceptance] {
	return func(yield func(*Acceptance) bool) {
		ids := andyx.IDs(t.path.Lineage())
		if t.key != "" {
			ids = append(ids, f.ID())
		}
		for _, id := range slices.Backward(ids) {
			for _, a := range p.accepts[id] {
				if a.matches(f, t) && !yield(a) {
					return
				}
			}
		}
	}
}

// acceptFor finds the nearest block that covers a target. Where there is none, it says why the nearest that names it does not count.
func (p *Policy) acceptFor(f *Finding, t target, now time.Time) (_ *Acceptance, whyNot string) {
	for a := range p.matching(f, t) {
		switch keeper := p.keeperOf(t.path); {
		case a.file != keeper.acceptFile:
			whyNot = cmp.Or(whyNot, fmt.Sprintf("The block in %s does not count for %s: its owner accepts findings only in %q.", a.Where(), keeper.scope, keeper.acceptFile))
		case a.expired(now):
			whyNot = cmp.Or(whyNot, fmt.Sprintf("The block in %s would accept this, but it expired after %s.", a.Where(), a.Expires))
		default:
			return a, ""
		}
	}
	return nil, whyNot
}

func (p *Policy) decideAll(findings []Finding, now time.Time) {
	for i := range findings {
		p.decide(&findings[i], now)
	}
}

// decide says whether a finding is accepted and whether it fails, and prepares the blocks that would accept it.
func (p *Policy) decide(f *Finding, now time.Time) {
	f.PolicyFile, f.Owner = p.File, p.OwnerOf(f.Path)
	if f.Err != nil { // nothing is known of these rules, so the worst is assumed
		f.Fails = p.FailOn.includes(f.Rule, f.Severity) || slices.ContainsFunc(f.Unchecked, func(rule *Rule) bool {
			a, _ := p.acceptFor(&Finding{Rule: rule, Path: f.Path}, target{path: f.Path}, now)
			return p.FailOn.Includes(rule) && (a == nil || p.hasKeeperBelow(f.Path))
		})
		return
	}
	var open, accepted []target
	for _, t := range f.targets() {
		a, whyNot := p.acceptFor(f, t, now)
		if a != nil {
			accepted, f.AcceptedBy = append(accepted, t), appendNew(f.AcceptedBy, a)
		} else {
			open, f.whyNot, f.Asked = append(open, t), appendNew(f.whyNot, whyNot), appendNew(f.Asked, p.OwnerOf(t.path))
		}
		f.Owners = appendNew(f.Owners, p.OwnerOf(t.path))
	}
	for i, e := range f.Effects {
		f.Effects[i].Owner = p.OwnerOf(e.Path)
	}
	f.Accepted = len(open) == 0
	if f.Accepted {
		return
	}
	f.Fails = p.FailOn.includes(f.Rule, f.Severity)
	others := f.markAccepted(open, accepted)
	if f.Fails && f.Severity != Error && known(f.Path) && !f.noBlock {
		f.AcceptBlocks = p.cover(f, open, slices.Concat(f.unaffected, others), now)
	}
}

// appendNew adds the values that are neither zero nor in the list.
func appendNew[T comparable](list []T, values ...T) []T {
	var zero T
	for _, value := range values {
		if value != zero && !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// markAccepted shows a reader of a partly accepted finding what is left to decide on. It returns the objects that are not.
func (f *Finding) markAccepted(open, accepted []target) (decided []andyx.Path) {
	if accepted == nil {
		return nil
	}
	undecided, openSettings := map[andyx.Path]bool{}, map[andyx.Setting]bool{}
	for _, t := range open { // a topic, or a component without topics
		undecided[t.path], undecided[t.path.Parent()], openSettings[t.setting] = true, true, true
	}
	var settings []andyx.Setting
	for _, t := range accepted {
		if !undecided[t.path] {
			decided = append(decided, t.path)
		}
		if !openSettings[t.setting] {
			settings = appendNew(settings, t.setting)
		}
	}
	topics := slices.DeleteFunc(slices.Clone(f.Topics), func(topic andyx.Path) bool { return undecided[topic] })
	f.acceptedPart = fmt.Sprintf("%d of the affected topics", len(topics))
	if len(topics) == 0 && f.TokenKey != "" {
		f.acceptedPart = "the token itself, and for none of its topics"
	}
	if settings != nil {
		f.acceptedPart = andyx.QuoteAll(settings)
	}
	for i, e := range f.Effects {
		f.Effects[i].Accepted = e.Path.Kind() == andyx.Component && !undecided[e.Path]
	}
	return decided
}

// Reasons lists the reasons of the blocks that accept the finding, or a part of it.
func (f Finding) Reasons() (reasons []string) {
	for _, a := range f.AcceptedBy {
		reasons = appendNew(reasons, a.Reason)
	}
	return reasons
}

// Acceptance says what the policy has accepted of the finding and why, and which blocks do not count. It can be empty.
func (f Finding) Acceptance() string {
	var text string
	switch {
	case f.Accepted:
		text = "The policy accepts this."
	case f.acceptedPart != "":
		text = fmt.Sprintf("The policy accepts this for only %s.", f.acceptedPart)
	}
	if reasons := f.Reasons(); reasons != nil {
		text += " Reason: " + andyx.QuoteAll(reasons)
	}
	return andyx.Paragraphs(text, f.WhyNotAccepted())
}

// WhyNotAccepted names the blocks that would accept the finding, but have expired or are in the wrong file.
func (f Finding) WhyNotAccepted() string { return strings.Join(f.whyNot[:min(len(f.whyNot), 10)], " ") }

// noteDeadBlocks lists the blocks that have expired, and those that unused names.
func (p *Policy) noteDeadBlocks(now time.Time, unused func(*Acceptance) bool) []string {
	var lines []string
	for _, a := range p.acceptances {
		switch {
		case a.expired(now):
			lines = append(lines, fmt.Sprintf("  %s: %s expired after %s", a.Where(), a.Header, a.Expires))
		case unused(a):
			lines = append(lines, fmt.Sprintf("  %s: %s matched nothing", a.Where(), a.Header))
		}
	}
	if lines == nil {
		return nil
	}
	return []string{fmt.Sprintf("You can delete %s:\n%s", andyx.Count(len(lines), "accept block"), strings.Join(lines, "\n"))}
}
