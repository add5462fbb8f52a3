package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// merge says each thing once. None of the entries may be accepted. With Verbose, findings that only resemble each other
// stay apart.
func (o *output) merge(entries []entry) []entry {
	byPath := func(a, b entry) int { return a.Path.Compare(b.Path) } // a parent leads what it holds
	slices.SortStableFunc(entries, byPath)
	entries = mergeSettings(mergeCauses(mergeContents(entries)))
	if !o.Verbose {
		slices.SortStableFunc(entries, byPath)
		entries = o.mergeAlike(entries)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Compare(b.Verdict) })
	return entries
}

// mergeEach makes one entry of each group that has several.
func mergeEach(groups [][]entry, merge func([]entry) entry) []entry {
	merged := make([]entry, len(groups))
	for i, entries := range groups {
		merged[i] = entries[0]
		if len(entries) > 1 {
			merged[i] = merge(entries)
		}
	}
	return merged
}

// union is the first entry, with the reach, the blocks and the worst verdict of them all.
func union(entries []entry) entry {
	e := entries[0]
	e.Proposals, e.Owners, e.Asked, e.Ignored, e.ClientOwners = nil, nil, nil, nil, nil
	var clients [][]finding.Client
	for _, other := range entries {
		clients, e.ClientOwners = append(clients, other.Clients), append(e.ClientOwners, other.ClientOwners...)
		e.Fails, e.Severity = e.Fails || other.Fails, max(e.Severity, other.Severity)
		e.Proposals = append(e.Proposals, other.Proposals...)
		e.Owners, e.Asked, e.Ignored = append(e.Owners, other.Owners...), append(e.Asked, other.Asked...), append(e.Ignored, other.Ignored...)
	}
	e.Topics, e.Proposals = topicsOf(entries), policy.WithoutRedundant(e.Proposals)
	e.Owners, e.Asked, e.Ignored = group.Distinct(e.Owners), group.Distinct(e.Asked), group.Distinct(e.Ignored)
	e.Clients, e.ClientOwners = mergeClients(group.ConcatOnce(clients)), group.Distinct(e.ClientOwners)
	return e
}

// place is a rule's findings about one object.
type place struct {
	rule *finding.Rule
	path andyx.Path
	node andyx.Fingerprint
}

// mergeContents makes one entry of an object that goes, or is gone, and of what it holds.
func mergeContents(entries []entry) []entry {
	var groups [][]entry
	groupAt := map[place]int{}
	for _, e := range entries {
		goes := e.Kind != andyx.TokenKind && e.Rule.TakesContents
		i, held := groupAt[place{e.Rule, e.Path.Parent(), e.Fingerprint}]
		for above := e.Path.Parent(); !held && above.IsObject(); above = above.Parent() {
			i, held = groupAt[place{e.Rule, above, e.Fingerprint}]
		}
		if !goes || !held {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], e)
		if goes {
			groupAt[place{e.Rule, e.Path, e.Fingerprint}] = i
		}
	}
	return mergeEach(groups, func(entries []entry) entry {
		e := union(entries)
		if !slices.ContainsFunc(entries, func(other entry) bool { return other.Unaffected != nil }) { // nothing in it stays
			for i, b := range e.Proposals {
				e.Proposals[i] = b.RaisedTo(e.Path)
			}
		}
		e.Proposals = policy.WithoutRedundant(e.Proposals)
		e.Summary += ", with " + andyx.CountKinds(pathsOf(entries[1:])) + " in it"
		return e
	})
}

// mergeCauses makes one entry of the changes that do the same kind of harm to the same component.
func mergeCauses(entries []entry) []entry {
	type harmed struct {
		place
		aspect  finding.Aspect
		tokenOf andyx.Path
	}
	var groups [][]entry
	groupOf := map[harmed]int{}
	for _, e := range entries {
		var keys []harmed
		for _, r := range e.rows {
			keys = append(keys, harmed{place{e.Rule, r.Path, e.Fingerprint}, e.Aspect, r.Harms[0].TokenOf})
		}
		i := len(groups)
		for _, key := range keys {
			if earlier, found := groupOf[key]; found {
				i = min(i, earlier)
			}
		}
		if i == len(groups) {
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], e)
		for _, key := range keys {
			groupOf[key] = i
		}
	}
	return mergeEach(groups, oneHarm)
}

func oneHarm(entries []entry) entry {
	e := union(entries)
	e.causes, e.rows = nil, worstRows(entries)
	var lines []string
	for _, cause := range entries {
		e.causes = append(e.causes, cause.causes...)
		lines = append(lines, strings.TrimSuffix(cause.Path.String()+", "+cause.Address, ", "))
	}
	harmed := map[andyx.Path]bool{}
	for _, r := range e.rows {
		harmed[r.Path], harmed[r.Path.Parent()] = true, true
	}
	e.overrides = slices.DeleteFunc(slices.Clone(e.overrides), func(own andyx.LevelRetention) bool { return harmed[own.Source] })
	e.Detail = prose.List(fmt.Sprintf("The changes to %d levels cause this together:", len(entries)), lines...).And(e.Detail)
	return e
}

// worstRows keeps, for each level, the rows whose harm no other row covers.
func worstRows(entries []entry) (worst []row) {
	var all []row
	for _, e := range entries {
		all = append(all, e.rows...)
	}
	slices.SortStableFunc(all, func(a, b row) int { return cmp.Or(a.Path.Compare(b.Path), compareBool(a.accepted, b.accepted)) })
	covers := func(a, b row) bool {
		return !slices.ContainsFunc(b.Harms, func(h harm.Harm) bool { return !h.CoveredBy(a.Harms) })
	}
	for _, rows := range group.By(all, func(r row) andyx.Path { return r.Path }) {
		var kept []row
		for _, r := range rows {
			if !slices.ContainsFunc(kept, func(k row) bool { return covers(k, r) }) {
				kept = append(slices.DeleteFunc(kept, func(k row) bool { return covers(r, k) }), r)
			}
		}
		worst = append(worst, kept...)
	}
	return worst
}

// mergeSettings shows the settings that differ from the state inside the worst harm that they cause.
func mergeSettings(entries []entry) []entry {
	var groups [][]entry
	var changed []entry
	worstOf := map[finding.Subject]int{}
	for _, e := range entries {
		if e.Settings != nil {
			changed = append(changed, e)
			continue
		}
		groups = append(groups, []entry{e})
		for _, cause := range e.causes {
			if i, found := worstOf[cause]; e.rows != nil && !e.Lasting && (!found || e.Severity >= groups[i][0].Severity) {
				worstOf[cause] = len(groups) - 1
			}
		}
	}
	for _, e := range changed {
		if i, found := worstOf[e.Subject]; found {
			groups[i] = append(groups[i], e)
		} else {
			groups = append(groups, []entry{e})
		}
	}
	return mergeEach(groups, func(entries []entry) entry {
		e := union(entries)
		e.Topics = entries[0].Topics
		for _, other := range entries[1:] {
			e.Detail = prose.List(fmt.Sprintf("These settings of %s differ:", other.Path), other.SettingLines()...).And(e.Detail)
		}
		return e
	})
}

// mergeAlike makes one entry of the findings in a tenant that have the same explanation, and one of all that is undeclared.
func (o *output) mergeAlike(entries []entry) []entry {
	type alike struct {
		finding.Likeness
		fails  bool
		tenant andyx.Path
		owner  string
		blocks group.Identity[*policy.Accept]
	}
	isUndeclared := func(e entry) bool { return o.drift != nil && o.drift.IsUndeclaredObject(e.Finding) }
	var apart, others []entry
	for _, e := range entries {
		if !e.Path.IsObject() || e.Accepted() && !isUndeclared(e) || e.rows != nil && !e.Lasting && e.Path.Kind() != andyx.Component {
			apart = append(apart, e)
		} else {
			others = append(others, e)
		}
	}
	groups := group.By(others, func(e entry) alike {
		if isUndeclared(e) {
			return alike{fails: e.Fails}
		}
		return alike{e.Likeness(), e.Fails, e.Path.Lineage()[0], o.policy.OwnerOf(e.Path), group.IdentityOf(e.AcceptedBy)}
	})
	return append(apart, mergeEach(groups, func(entries []entry) entry {
		if isUndeclared(entries[0]) {
			return o.allUndeclared(entries)
		}
		return andMoreLikeIt(entries)
	})...)
}

func andMoreLikeIt(entries []entry) entry {
	e := union(entries)
	var lines []string
	e.Summary += fmt.Sprintf(", and %d more like it", len(entries)-1)
	for _, other := range entries[1:] {
		lines = append(lines, other.Summary)
		if other.Address != "" {
			e.causes = append(e.causes, other.causes...)
		}
	}
	if e.rows != nil {
		e.rows, e.overrides = worstRows(entries), nil
	} else {
		e.Detail = e.Detail.And(prose.List("The same goes for these:", lines...))
	}
	return e
}

// topicsOf lists each affected topic once.
func topicsOf(entries []entry) []andyx.Path {
	lists := make([][]andyx.Path, len(entries))
	for i, e := range entries {
		lists[i] = e.Topics
	}
	return group.Distinct(group.ConcatOnce(lists))
}

func pathsOf(entries []entry) []andyx.Path {
	paths := make([]andyx.Path, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return paths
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
