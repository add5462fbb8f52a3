package promise

import "slices"

// A feature is a part of what a case can hold. Each is off in half of the cases and frequent in the rest, so that cases
// are small and rare things meet. This is swarm testing.
type feature int

const (
	siblings feature = iota
	severalTeams
	heldTopics // without it, clients have created the topics
	clients
	tokens
	tokensOnEveryLevel
	newObjects
	literalIDs
	settingEdits
	variants
	unknowns
	protection
	imports
	takenNames
	destroys
	renames
	replacements
	taints
	limits
	owners
	earlierBlocks
	cluster
	outages
	failedReads
	audits
	changesByHand
	featureCount
)

// needed is the features without which a theme has nothing to show.
var needed = map[theme][]feature{
	overrides:   {settingEdits},
	relay:       {settingEdits},
	newcomers:   {settingEdits, newObjects, limits},
	access:      {settingEdits},
	credentials: {tokens},
	holdout:     {settingEdits},
	parting:     {settingEdits, cluster},
}

func (g *generator) drawFeatures() {
	for f := range featureCount {
		g.has[f] = g.oneIn(2) || slices.Contains(needed[g.theme], f)
	}
}

// sometimes is never true without the feature.
func (g *generator) sometimes(f feature, oneIn int) bool { return g.has[f] && g.oneIn(oneIn) }
