package drift

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/prose"
)

// EarlierRun is what the JSON of an earlier drift holds.
type EarlierRun struct {
	File        string
	Fingerprint andyx.Fingerprint
	Findings    []EarlierFinding
}

// EarlierFinding is one of its findings.
type EarlierFinding struct {
	Rule, Kind, ID, Summary string
	Reported                bool // it has failed in that run, or in one before it
	Topics                  []string
	Components              map[string]andyx.Chain              // by id: a chain to which the same applies
	Declared                bool                                // a state held its object
	Settings                map[andyx.Setting]andyx.OptionalTTL // those that differed; only a TTL has its value
}

// Since keeps the findings that an earlier run has reported, and that are no worse, from failing. Without one, all are new.
func (r *Result) Since(earlier *EarlierRun) error {
	r.Compared = true
	if earlier == nil {
		r.Notes = prose.New("The file in --since does not exist, so every finding is new.").And(r.Notes)
		return nil
	}
	if earlier.Fingerprint != r.Node.Fingerprint {
		return fmt.Errorf("the file %q is the result for a node with %s, and this is the %s; keep one file for each node, "+
			"and delete this one if the node was rebuilt", earlier.File, earlier.Fingerprint, r.Node)
	}
	type key struct{ rule, kind, id string }
	unmatched := map[key][]int{}
	for i, old := range earlier.Findings {
		k := key{old.Rule, old.Kind, old.ID}
		unmatched[k] = append(unmatched[k], i)
	}
	matched := map[int]bool{}
	for i := range r.Verdicts {
		v := &r.Verdicts[i]
		k := key{v.Rule.Name, v.Kind, v.ID()}
		candidates := unmatched[k]
		if len(candidates) == 0 {
			continue
		}
		j := slices.IndexFunc(candidates, func(old int) bool { return earlier.Findings[old].covers(v) })
		if j >= 0 {
			v.Known, v.Reported, v.Fails = true, v.Fails, false
		}
		j = max(j, 0)
		matched[candidates[j]] = true
		unmatched[k] = slices.Delete(candidates, j, j+1)
	}
	for i, old := range earlier.Findings {
		if !matched[i] && r.pass.wasRead(old) {
			r.Resolved = append(r.Resolved, old)
		}
	}
	slices.SortStableFunc(r.Verdicts, func(a, b Verdict) int { return a.Compare(b.Verdict) })
	return nil
}

// covers reports whether the earlier run has told of all that a finding says now.
func (old EarlierFinding) covers(v *Verdict) bool {
	if v.Fails && !old.Reported {
		return false
	}
	topics := map[string]bool{}
	for _, id := range old.Topics {
		topics[id] = true
	}
	for _, topic := range v.Topics {
		if !topics[topic.ID()] {
			return false
		}
	}
	for _, s := range v.Settings {
		was, differed := old.Settings[s.Name]
		if ttl, _ := s.After.(andyx.OptionalTTL); !differed || ttl.ShorterThan(was) {
			return false
		}
	}
	own := slices.DeleteFunc(inheritance.All(), func(rule *inheritance.Rule) bool { return rule.Rule != v.Rule })
	for _, e := range v.Effects {
		if was, affected := old.Components[e.Path.ID()]; !affected || !allCover(own, was, e.After) {
			return false
		}
	}
	for _, e := range v.Contents {
		if was, held := old.Components[e.Path.ID()]; held && !allCover(contentRules, was, e.After) {
			return false
		}
	}
	return true
}

// contentRules says how the components in an undeclared object can get worse.
var contentRules = []*inheritance.Rule{inheritance.RetentionShortened, inheritance.TopicsOpened, inheritance.ClientsLockedOut}

func allCover(rules []*inheritance.Rule, was, now andyx.Chain) bool {
	return !slices.ContainsFunc(rules, func(rule *inheritance.Rule) bool { return !rule.Covers(was, now) })
}

// wasRead reports whether this run would have found an earlier finding again.
func (p *pass) wasRead(old EarlierFinding) bool {
	if old.Kind == andyx.TokenKind {
		level, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Component, old.ID)
		if token, tokenErr := andyx.ParseTokenID(old.ID); tokenErr == nil {
			level, err = token.Scope, nil
		}
		return err == nil && p.inScope(level)
	}
	i := slices.IndexFunc(andyx.Kinds, func(kind andyx.Kind) bool { return kind.String() == old.Kind })
	if i < 0 {
		return false
	}
	path, err := andyx.ParsePath(andyx.Kinds[i], old.ID)
	_, managed := p.managed[path]
	return err == nil && p.inScope(path) && !p.skipsKind(old.Kind) && (managed || !old.Declared)
}
