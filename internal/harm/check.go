package harm

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Check lists the harm that is done when what a level inherits goes from before to after. It sets no rule and no scope.
type Check func(before, after andyx.Chain) []Harm

// Condition lists the harm in what a level inherits, whatever it inherited before.
type Condition func(andyx.Chain) []Harm

// Worsens is the Check for the harm that is new or worse.
func (c Condition) Worsens(before, after andyx.Chain) []Harm {
	return uncovered(c(after), c(before))
}

// Holds is the Check for all the harm that there is afterwards.
func (c Condition) Holds(_, after andyx.Chain) []Harm { return c(after) }

// DeletesSooner finds each TTL that deletes a message which was kept before.
func DeletesSooner(before, after andyx.Chain) []Harm {
	return Condition(deletions).Worsens(before, after)
}

func deletions(chain andyx.Chain) (harms []Harm) {
	retention := chain.Retention()
	if retention.Soft.ShorterThan(retention.Hard) {
		harms = append(harms, Harm{ShortTTL: retention.Soft, OnlyConsumed: true})
	}
	if retention.Hard.Set {
		harms = append(harms, Harm{ShortTTL: retention.Hard})
	}
	return harms
}

// Opens finds that a client needed a token, and now needs none.
func Opens(before, after andyx.Chain) []Harm { return Condition(IsOpen).Worsens(before, after) }

// IsOpen is the Condition that a client needs no token.
func IsOpen(chain andyx.Chain) []Harm { return when(len(chain.RequiredTokens()) == 0) }

// LocksOut finds each further token that a client needs, and the deactivation of its tenant.
func LocksOut(before, after andyx.Chain) []Harm { return Condition(barriers).Worsens(before, after) }

func barriers(chain andyx.Chain) (harms []Harm) {
	if !chain[0].Active {
		harms = append(harms, Harm{Deactivation: true})
	}
	for _, level := range chain.RequiredTokens() {
		harms = append(harms, Harm{TokenOf: level})
	}
	return harms
}

// DropsToken finds each token that a client no longer needs, while it still needs another.
func DropsToken(before, after andyx.Chain) (harms []Harm) {
	needed := after.RequiredTokens()
	for _, level := range before.RequiredTokens() {
		if len(needed) > 0 && !slices.Contains(needed, level) {
			harms = append(harms, Harm{TokenOf: level})
		}
	}
	return harms
}

// LosesHardTTL finds that a hard TTL applied, and none does now.
func LosesHardTTL(before, after andyx.Chain) []Harm {
	return when(before.Retention().Hard.Set && !after.Retention().Hard.Set)
}

// EscapesHardTTL finds that a retention without a hard TTL comes to override one that has it.
func EscapesHardTTL(before, after andyx.Chain) []Harm {
	_, escaped := before.Escaped()
	_, escapes := after.Escaped()
	return when(escapes && !escaped)
}

// KeepsLongerThan is the Condition that the hard TTL is over a limit, or that there is none.
func KeepsLongerThan(limit andyx.TTL) Condition {
	return func(chain andyx.Chain) []Harm {
		if hard := chain.Retention().Hard; andyx.Keep(limit).ShorterThan(hard) {
			return []Harm{{LongTTL: hard}}
		}
		return nil
	}
}

// DeletesWithin is the Condition that a TTL is under a limit.
func DeletesWithin(limit andyx.TTL) Condition {
	return func(chain andyx.Chain) []Harm {
		return slices.DeleteFunc(deletions(chain), func(h Harm) bool { return !h.ShortTTL.ShorterThan(andyx.Keep(limit)) })
	}
}

// when gives the harm of a check that has no degrees.
func when(harmful bool) []Harm {
	if harmful {
		return []Harm{{}}
	}
	return nil
}
