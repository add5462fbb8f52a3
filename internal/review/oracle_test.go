package review_test

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/policy"
	. "terraform-provider-andyx/internal/reviewtest"
)

func init() {
	if err := errors.Join(flag.Set("rapid.checks", "300"), flag.Set("rapid.seed", "1")); err != nil {
		panic(err)
	}
}

var (
	allLevels = []string{"t", "t/p", "t/p/c", "t/p/d", "t/q", "t/q/c"}
	allTopics = []string{"t/p/c/x", "t/p/d/x", "t/p/d/y", "t/q/c/x"}
	anyLevel  = rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "hard=1d", "hard=3d", "soft=2d", "soft=4d", "soft=1d hard=3d"}).Draw(t, "retention") +
			rapid.SampledFrom([]string{"", " auth"}).Draw(t, "authorization")
	})
)

// anyNode draws a node, and new settings for some of its levels.
func anyNode(t *rapid.T) (node, to Objects) {
	node, to = Objects{}, Objects{}
	for _, id := range allTopics {
		node[id] = ""
	}
	for _, id := range allLevels {
		node[id] = anyLevel.Draw(t, id)
		if rapid.Bool().Draw(t, id+" changes") {
			to[id] = anyLevel.Draw(t, id+" after")
		}
	}
	return node, to
}

// oracle is one topic's life on a node, worked out from the words alone, without the domain's inheritance.
type oracle struct {
	soft, hard int // days; 99 for none
	tokens     []string
}

func lifeOf(o Objects, topic string) oracle {
	result := oracle{soft: 99, hard: 99}
	for _, id := range allLevels { // top down
		if !strings.HasPrefix(topic, id+"/") {
			continue
		}
		if strings.Contains(o[id], "=") {
			result.soft, result.hard = 99, 99
		}
		for word := range strings.FieldsSeq(o[id]) {
			switch word[:4] {
			case "soft":
				result.soft = int(word[5] - '0')
			case "hard":
				result.hard = int(word[5] - '0')
			default:
				result.tokens = append(result.tokens, id)
			}
		}
	}
	return result
}

func (o oracle) deletes(age int, consumed bool) bool { return age > o.hard || consumed && age > o.soft }

func subset(a, b []string) bool {
	return !slices.ContainsFunc(a, func(id string) bool { return !slices.Contains(b, id) })
}

var oracles = map[string]func(old, next oracle) bool{
	"retention-shortened": func(old, next oracle) bool {
		for age := range 6 {
			if next.deletes(age, true) && !old.deletes(age, true) || next.deletes(age, false) && !old.deletes(age, false) {
				return true
			}
		}
		return false
	},
	"topics-opened":      func(old, next oracle) bool { return old.tokens != nil && next.tokens == nil },
	"clients-locked-out": func(old, next oracle) bool { return !subset(next.tokens, old.tokens) },
}

// harmed lists the topics that are worse off than at the start once some of the changes are applied.
func harmed(node, to Objects, rule string) (topics []string) {
	moments := []Objects{node}
	for id, words := range to {
		for _, earlier := range moments {
			later := maps.Clone(earlier)
			later[id] = words
			moments = append(moments, later)
		}
	}
	for _, topic := range allTopics {
		if slices.ContainsFunc(moments, func(moment Objects) bool { return oracles[rule](lifeOf(node, topic), lifeOf(moment, topic)) }) {
			topics = append(topics, topic)
		}
	}
	return topics
}

func affected(verdicts []policy.Verdict, rule string) (topics []string) {
	for _, v := range verdicts {
		if v.Rule.Name == rule {
			topics = append(topics, andyx.IDs(v.Topics)...)
		}
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

func TestTheDangersNameExactlyTheTopicsThatAnOracleFindsHarmed(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		node, to := anyNode(rt)
		verdicts := NewGate(t, node.Node(), "").Plan(t, rapid.Permutation(node.Updates(to)).Draw(rt, "order")...)
		for rule := range oracles {
			if got, want := affected(verdicts, rule), harmed(node, to, rule); !slices.Equal(got, want) {
				rt.Fatalf("%s names %v, want %v", rule, got, want)
			}
		}
	})
}
