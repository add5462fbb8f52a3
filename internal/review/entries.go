package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// Entry is one thing for a person to read: a finding, with the others that say the same thing folded into it.
type Entry struct {
	Finding
	// Causes is the resources to name, which is more than one for a loss that several changes cause.
	Causes []Resource
}

// Entries says each thing once, in the order of the findings. None of them may be accepted. With listEach,
// findings that only resemble each other stay apart.
func Entries(findings []Finding, listEach bool) []Entry {
	entries := make([]Entry, len(findings))
	for i, f := range findings {
		entries[i] = Entry{f, []Resource{f.Resource}}
		for _, e := range f.Effects { // a level can give up its retention for one that another change shortens
			for _, other := range e.with {
				if f.Aspect == Retention && other.path == e.After.Retention().Source && other.touches(Retention) {
					entries[i].Causes = appendNew(entries[i].Causes, other.resource)
				}
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Path.Compare(b.Path) }) // a parent leads what it holds
	entries = foldSettings(foldCauses(foldContents(entries)))
	if !listEach {
		entries = foldAlike(entries)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.compare(b.Finding) })
	return entries
}

// fold groups the entries. One joins the first group that has any of its joins, and is then found by its offers.
func fold[K comparable](entries []Entry, keys func(Entry) (joins, offers []K), merge func([]Entry) Entry) []Entry {
	var groups [][]Entry
	index := map[K]int{}
	for _, e := range entries {
		joins, offers := keys(e)
		i := len(groups)
		for _, key := range joins {
			if group, found := index[key]; found {
				i = min(i, group)
			}
		}
		if i == len(groups) {
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], e)
		for _, key := range offers {
			index[key] = i
		}
	}
	folded := make([]Entry, len(groups))
	for i, group := range groups {
		folded[i] = group[0]
		if len(group) > 1 {
			folded[i] = merge(group)
		}
	}
	return folded
}

// union is the first entry, with the reach, the blocks and the worst verdict of them all.
func union(group []Entry, widen func(AcceptBlock) AcceptBlock) Entry {
	e := group[0]
	e.Topics, e.AcceptBlocks, e.Owners, e.Asked, e.whyNot = nil, nil, nil, nil, nil
	seen := map[andyx.Path]bool{}
	for _, other := range group {
		e.Fails, e.Severity, e.StopsApply = e.Fails || other.Fails, max(e.Severity, other.Severity), e.StopsApply || other.StopsApply
		e.Owners, e.Asked, e.whyNot = appendNew(e.Owners, other.Owners...), appendNew(e.Asked, other.Asked...), appendNew(e.whyNot, other.whyNot...)
		for _, topic := range other.Topics {
			if !seen[topic] {
				seen[topic], e.Topics = true, append(e.Topics, topic)
			}
		}
		for _, b := range other.AcceptBlocks {
			b = widen(b)
			// A redundant block does no harm, and comparing thousands with each other would be slow.
			recent := max(len(e.AcceptBlocks)-maxCompared, 0)
			if !slices.ContainsFunc(e.AcceptBlocks[recent:], func(kept AcceptBlock) bool { return kept.makesRedundant(b) }) {
				kept := slices.DeleteFunc(e.AcceptBlocks[recent:], b.makesRedundant)
				e.AcceptBlocks = append(e.AcceptBlocks[:recent+len(kept)], b)
			}
		}
	}
	return e
}

const maxCompared = 100

func asItIs(b AcceptBlock) AcceptBlock { return b }

type ruleAt struct {
	rule       *Rule
	path, need andyx.Path
	node       andyx.Fingerprint
}

// foldContents makes one entry of an object and what goes with it.
func foldContents(entries []Entry) []Entry {
	return fold(entries, func(e Entry) (joins, offers []ruleAt) {
		if !e.withContents {
			return nil, nil
		}
		for _, level := range e.Path.Parent().Lineage() {
			joins = append(joins, ruleAt{rule: e.Rule, path: level, node: e.Fingerprint})
		}
		return joins, []ruleAt{{rule: e.Rule, path: e.Path, node: e.Fingerprint}}
	}, func(group []Entry) Entry {
		e := union(group, func(b AcceptBlock) AcceptBlock { return b.raisedTo(group[0].Path) })
		e.Summary += ", with " + CountKinds(pathsOf(group[1:])) + " in it"
		return e
	})
}

// foldCauses makes one entry of the changes that do the same harm to the same component.
func foldCauses(entries []Entry) []Entry {
	return fold(entries, func(e Entry) (keys, _ []ruleAt) {
		for _, effect := range e.Effects {
			keys = append(keys, ruleAt{e.Rule, effect.Path, e.needsToken, e.Fingerprint})
		}
		return keys, keys
	}, func(group []Entry) Entry {
		e, causes := union(group, asItIs), ""
		e.Causes = nil
		for _, other := range group {
			e.Causes = appendNew(e.Causes, other.Causes...)
			causes += "\n  " + strings.TrimSuffix(other.Path.String()+", "+other.Address, ", ")
		}
		e.Effects = worstEffects(group)
		e.Overrides = slices.DeleteFunc(slices.Clone(e.Overrides), func(own andyx.LevelRetention) bool {
			return e.anyEffect(func(effect Effect) bool { return own.Source.Contains(effect.Path) })
		})
		e.Detail = andyx.Paragraphs(fmt.Sprintf("The changes to %d levels cause this together:%s", len(group), causes), e.Detail)
		return e
	})
}

func worstEffects(group []Entry) []Effect {
	var all []Effect
	for _, e := range group {
		all = append(all, e.Effects...)
	}
	slices.SortStableFunc(all, func(a, b Effect) int { return cmp.Or(a.Path.Compare(b.Path), compareBool(a.Accepted, b.Accepted)) })
	return collect(group[0].Path, group[0].Aspect, all, group[0].worse, func(Effect) bool { return true })[0].Effects
}

// foldSettings shows the settings that differ from the state inside the worst harm that they cause.
func foldSettings(entries []Entry) []Entry {
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(compareBool(a.Settings != nil, b.Settings != nil), cmp.Compare(a.Severity, b.Severity))
	})
	return fold(entries, func(e Entry) (joins, offers []Resource) {
		switch {
		case e.Settings != nil:
			return []Resource{e.Resource}, nil
		case e.Effects != nil && !e.lasting:
			return nil, e.Causes
		}
		return nil, nil
	}, func(group []Entry) Entry {
		e := union(group, asItIs)
		e.Topics = group[0].Topics
		for _, changed := range group[1:] {
			e.Detail = andyx.Paragraphs(fmt.Sprintf("These settings of %s differ:%s", changed.Path, listSettings(changed.Settings)), e.Detail)
		}
		return e
	})
}

// foldAlike makes one entry of the findings that have the same explanation.
func foldAlike(entries []Entry) []Entry {
	type alike struct {
		rule                      *Rule
		severity                  Severity
		fails                     bool
		tenant                    andyx.Path
		owner, detail, acceptance string
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Path.Compare(b.Path) })
	return fold(entries, func(e Entry) (keys, _ []alike) {
		if !known(e.Path) || e.Effects != nil && !e.lasting && e.Path.Kind() != andyx.Component {
			return nil, nil
		}
		key := alike{e.Rule, e.Severity, e.Fails, e.Path.Lineage()[0], e.Owner, e.Detail, e.Acceptance()}
		if e.together != nil {
			key.detail = ""
		}
		return []alike{key}, []alike{key}
	}, func(group []Entry) Entry {
		if group[0].together != nil {
			return group[0].together(group)
		}
		e, lines := union(group, asItIs), ""
		e.Summary += fmt.Sprintf(", and %d more like it", len(group)-1)
		for _, other := range group[1:] {
			lines += "\n  " + other.Summary
			if other.Address != "" {
				e.Causes = append(e.Causes, other.Causes...)
			}
		}
		if e.Effects != nil {
			e.Effects, e.Overrides = worstEffects(group), nil
		} else {
			e.Detail = andyx.Paragraphs(e.Detail, "The same goes for these:"+lines)
		}
		return e
	})
}

func pathsOf(group []Entry) []andyx.Path {
	paths := make([]andyx.Path, len(group))
	for i, e := range group {
		paths[i] = e.Path
	}
	return paths
}

// CountKinds writes "2 components, 9 topics".
func CountKinds(paths []andyx.Path) string {
	counts := map[andyx.Kind]int{}
	for _, p := range paths {
		counts[p.Kind()]++
	}
	var parts []string
	for _, kind := range andyx.Kinds {
		if counts[kind] > 0 {
			parts = append(parts, andyx.Count(counts[kind], kind.String()))
		}
	}
	return strings.Join(parts, ", ")
}

// compareBool puts false first.
func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
