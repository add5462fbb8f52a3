package format

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/prose"
)

// origin is the rule, the resources, and with several inputs their files.
func (o *output) origin(e entry) []string {
	parts := []string{e.Rule.Name}
	for i, cause := range e.causes {
		if i == shownEntries && !o.Verbose {
			parts = append(parts, fmt.Sprintf("and %d more", len(e.causes)-i))
			break
		}
		parts = append(parts, cause.Address)
		if o.inputs > 1 {
			parts = append(parts, cause.File)
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// connected counts who is connected to some topics, and names the first few. It is empty when that is not known.
func (o *output) connected(topics []andyx.Path) string {
	return once(o.connectedTo, topics, func() string { return o.countConnected(topics) })
}

// once does the work for a slice that many findings share, as those about a level's tokens do.
func once[T, Result any](done map[group.Identity[T]]Result, items []T, work func() Result) Result {
	result, known := done[group.IdentityOf(items)]
	if !known {
		result = work()
		done[group.IdentityOf(items)] = result
	}
	return result
}

func (o *output) countConnected(topics []andyx.Path) string {
	const named = 3
	var all andyx.Connected
	for _, topic := range topics {
		all.Producers = append(all.Producers, o.connections[topic].Producers...)
		all.Subscriptions = append(all.Subscriptions, o.connections[topic].Subscriptions...)
	}
	var parts []string
	for i, names := range [][]string{all.Producers, all.Subscriptions} {
		distinct := slices.Compact(slices.Sorted(slices.Values(names)))
		list := andyx.QuoteAll(distinct[:min(len(distinct), named)])
		if len(distinct) > named {
			list += " and others"
		}
		if len(names) > 0 {
			parts = append(parts, fmt.Sprintf("%s (%s)", andyx.Count(len(names), andyx.Topic.Children()[i].String()), list))
		}
	}
	if parts == nil && o.connections != nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// explanation is the text that follows a finding's table.
func (o *output) explanation(e entry) prose.Text {
	const named = 10
	texts := []string{e.recorded(), e.describeClientOwners()}
	if len(e.rows) == 0 { // or else its table has both
		if e.Owners != nil {
			texts = append(texts, fmt.Sprintf("%s: %s.", andyx.Plural(len(e.Owners), "Owner", "Owners"), andyx.QuoteSome(e.Owners)))
		}
		if who := o.connected(e.Topics); who != "" && who != "none" {
			texts = append(texts, "Connected now: "+who+".")
		}
	}
	var overrides []string
	for _, own := range e.overrides[:min(len(e.overrides), named)] {
		overrides = append(overrides, fmt.Sprintf("%q (%s)", own.Source.ID(), own.Retention))
	}
	if more := len(e.overrides) - len(overrides); more > 0 {
		overrides = append(overrides, fmt.Sprintf("and %d more", more))
	}
	if overrides != nil {
		texts = append(texts, fmt.Sprintf("Not affected, because %s own retention: %s.",
			andyx.Plural(len(e.overrides), "it has its", "they have their"), strings.Join(overrides, ", ")))
	}
	return once(o.clientLists, e.Clients, e.describeClients).And(e.Detail).Then(texts...).And(acceptance(e.Verdict))
}
