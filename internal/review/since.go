package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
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
		r.Notes = slices.Insert(r.Notes, 0, "The file in --since does not exist, so every finding is new.")
		return nil
	}
	if earlier.Fingerprint != r.Node.Fingerprint {
		return fmt.Errorf("the file %q is the result for a node with %s, and this is the %s; keep one file for each node, "+
			"and delete this one if the node was rebuilt", earlier.File, earlier.Fingerprint, r.Node)
	}
	type key struct{ rule, kind, id string }
	unmatched := map[key][]EarlierFinding{}
	for _, old := range earlier.Findings {
		k := key{old.Rule, old.Kind, old.ID}
		unmatched[k] = append(unmatched[k], old)
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		k := key{f.Rule.Name, f.Kind(), f.ID()}
		if len(unmatched[k]) == 0 {
			continue
		}
		j := max(slices.IndexFunc(unmatched[k], func(old EarlierFinding) bool { return old.Summary == f.Summary }), 0)
		if old := unmatched[k][j]; (old.Reported || !f.Fails) && !f.isWorseThan(old) {
			f.Known, f.Reported, f.Fails = true, f.Fails, false
		}
		unmatched[k] = slices.Delete(unmatched[k], j, j+1)
	}
	for _, old := range earlier.Findings {
		k := key{old.Rule, old.Kind, old.ID}
		if len(unmatched[k]) > 0 && unmatched[k][0].Summary == old.Summary && r.wasRead(old) {
			r.Resolved, unmatched[k] = append(r.Resolved, old), unmatched[k][1:]
		}
	}
	slices.SortStableFunc(r.Findings, Finding.compare)
	return nil
}

func (f *Finding) isWorseThan(old EarlierFinding) bool {
	topics := map[string]bool{}
	for _, id := range old.Topics {
		topics[id] = true
	}
	return slices.ContainsFunc(f.Topics, func(topic andyx.Path) bool { return !topics[topic.ID()] }) ||
		slices.ContainsFunc(f.Settings, func(s SettingChange) bool {
			was, differed := old.Settings[s.Name]
			ttl, _ := s.After.(andyx.OptionalTTL)
			return !differed || ttl.ShorterThan(was)
		}) ||
		slices.ContainsFunc(slices.Concat(f.Effects, f.Holds), func(e Effect) bool {
			was, affected := old.Components[e.Path.ID()]
			if f.worse == nil { // it is not about one aspect
				return affected && (deletesSooner(was, e.After) || opens(was, e.After) || locksOut(was, e.After))
			}
			return !affected || f.worse(was, e.After) || f.Aspect == Retention && deletesSooner(was, e.After)
		})
}
