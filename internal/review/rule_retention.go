package review

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

func deletesSooner(old, next andyx.Chain) bool {
	return next.Retention().DeletesSoonerThan(old.Retention().Retention)
}

var _ = register(Rule{
	Name: "retention-shortened", Severity: Danger, Argument: argumentTTL,
	Doc: Doc{
		Meaning: "The TTL that applies to an existing topic gets shorter, or the topic gets a TTL for the first time. The node's next sweep deletes the older messages.",
		Example: "A tenant goes from `hard_ttl = \"90d\"` to `\"7d\"`, and another team's topics inherit that.",
		Fix:     "Give the affected products or components a retention of their own in an earlier apply.",
	},
}, EffectCheck{
	aspect: Retention, worse: deletesSooner, override: "give it a retention of its own",
	// One TTL of this level can be known to be shorter while the other is not known.
	also: func(e Effect) bool {
		own := e.After.Retention().Source.Kind() - 1
		return len(e.Topics) > 0 && deletesSooner(e.Before, e.After) && deletesSooner(e.without, e.After) && e.After[own].Retention != e.without[own].Retention
	},
	describe: func(d impact, f *Finding) error {
		for i, e := range f.Effects {
			f.Effects[i].ttl = e.After.Retention().ShortenedTo(e.Before.Retention().Retention)
		}
		var losses []string
		if f.anyEffect(func(e Effect) bool { return e.After.Retention().Hard.ShorterThan(e.Before.Retention().Hard) }) {
			losses = append(losses, "The node's next sweep deletes the messages that are older than the hard TTL, consumed or not.")
		}
		if f.anyEffect(func(e Effect) bool { return !e.After.Retention().Hard.ShorterThan(e.Before.Retention().Hard) }) {
			losses = append(losses, "Under a soft TTL, the next sweep deletes the older messages that every subscription has "+
				"consumed. On a topic without subscriptions, that is all the older ones.")
		}
		f.write(fmt.Sprintf("Messages in %s %s", d.path, d.tense("will be deleted sooner", "are deleted sooner than declared")), strings.Join(losses, " ")+" They cannot be restored.")
		return nil
	},
})

func losesHardTTL(old, next andyx.Chain) bool {
	return old.Retention().Hard.Set && !next.Retention().Hard.Set
}

// escapesHardTTL reports whether a level's policy comes to override a hard TTL above it with none.
func escapesHardTTL(old, next andyx.Chain) bool {
	_, before := old.Escaped()
	_, after := next.Escaped()
	return after && !before
}

var hardTTLLost = register(Rule{
	Name: "hard-ttl-lost", Severity: Warning,
	Doc: Doc{
		Meaning: "Topics lose their hard TTL, or a level's own retention overrides the hard TTL above it. Only the nearest level with a retention applies.",
		Example: "A component sets only `soft_ttl`, so its product's `hard_ttl` no longer applies to it.",
		Fix:     "Set `hard_ttl` on the nearest level that has a retention.",
	},
}, EffectCheck{
	aspect: Retention, worse: losesHardTTL,
	also: func(e Effect) bool { return e.worsens(Retention, escapesHardTTL) },
	describe: func(d impact, f *Finding) error {
		summary, advice := fmt.Sprintf("Topics in %s %s their hard TTL", d.path, d.tense("lose", "have lost")), "To keep a limit, set hard_ttl."
		if above, escapes := f.Effects[0].After.Escaped(); escapes {
			own := f.Effects[0].After.Retention()
			summary = fmt.Sprintf("%s escapes the hard TTL of %s", own.Source, above.Source)
			advice = fmt.Sprintf("Only the nearest level that has a retention applies. To keep the limit, set hard_ttl = %q on %s", above.Hard, own.Source)
			if above.Hard.ShorterThan(own.Soft) {
				advice += ", and shorten its soft_ttl to no more than that"
			}
			advice += "."
		}
		if f.anyEffect(func(e Effect) bool { return e.After.Retention().IsSet() }) {
			advice = "With only a soft TTL, a message stays until every subscription has consumed it, so one idle subscription can fill the disk. " + advice
		}
		if f.anyEffect(func(e Effect) bool { return !e.After.Retention().IsSet() }) {
			advice = "With no TTL at all, messages are kept for ever. " + advice
		}
		f.write(summary, advice)
		return nil
	},
})
