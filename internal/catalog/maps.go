package catalog

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"terraform-provider-andyx/internal/andyx"
)

// pair is a key of a map, as it was typed, and its value.
type pair struct {
	key    string
	quoted bool
	at     position
	value  *yaml.Node
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func isQuoted(n *yaml.Node) bool { return n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 }

var standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!timestamp", "!!map", "!!seq", "!!merge"}

// checkTag refuses a tag such as !include, whose argument would be taken for the value.
func (f *file) checkTag(n *yaml.Node) {
	if n.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, n.Tag) {
		f.fail(f.at(n), "the tag %s has no meaning in a catalog; write the value itself, in quotes if it starts with \"!\"", andyx.Quote(n.Tag))
	}
}

// pairs lists a map's own keys, and then those that it merges and does not have yet.
func (f *file) pairs(n *yaml.Node) []pair {
	pairs := make([]pair, 0, len(n.Content)/2)
	lines := map[string]int{}
	var merge *pair
	for i := 0; i < len(n.Content); i += 2 {
		key, value := resolved(n.Content[i]), resolved(n.Content[i+1])
		p := pair{key.Value, isQuoted(key), f.at(n.Content[i]), value}
		f.checkTag(key)
		f.checkTag(value)
		switch first, repeated := lines[p.key]; {
		case key.Kind != yaml.ScalarNode:
			f.fail(p.at, "this key is a map or a list, perhaps from a template's placeholder; write the name itself")
		case key.Tag == "!!merge" && merge != nil:
			f.fail(p.at, "the key << is also in line %d; write it once, as <<: [*first, *second]", merge.at.line)
		case key.Tag == "!!merge":
			merge = &p
		case repeated:
			f.fail(p.at, "the key %s is also in line %d; keep one, or join the two", andyx.Quote(p.key), first)
		default:
			lines[p.key], pairs = p.at.line, append(pairs, p)
		}
	}
	if merge == nil {
		return pairs
	}
	for _, p := range f.merged(merge) {
		if _, overridden := lines[p.key]; !overridden {
			lines[p.key], pairs = p.at.line, append(pairs, p)
		}
	}
	return pairs
}

// merged lists the pairs that a << brings in, those that count first.
func (f *file) merged(merge *pair) (pairs []pair) {
	sources := []*yaml.Node{merge.value}
	if merge.value.Kind == yaml.SequenceNode {
		sources = merge.value.Content
	}
	for _, source := range sources {
		f.checkTag(source)
		if source = resolved(source); source.Kind == yaml.MappingNode {
			pairs = append(pairs, f.pairs(source)...)
		} else {
			f.fail(merge.at, "<< takes a map or a list of maps; write <<: *name, for an anchor that has arguments")
		}
	}
	return pairs
}

// pairsOf reads a value that must be a map, or null.
func (f *file) pairsOf(n *yaml.Node, at position, what, advice string) []pair {
	switch {
	case n.Kind == yaml.MappingNode:
		return f.pairs(n)
	case !isNull(n):
		f.fail(at, "%s is %s, not a map; %s", what, describe(n), advice)
	}
	return nil
}

func describe(n *yaml.Node) string {
	switch n.Kind {
	case yaml.MappingNode:
		return "a map"
	case yaml.SequenceNode:
		return "a list"
	}
	return andyx.Quote(n.Value)
}
