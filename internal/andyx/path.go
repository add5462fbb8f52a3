package andyx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const scheme = "andyx://"

// Path names one object. It carries the kind because a producer and a subscription can share an id.
// The zero Path is the node. Every Path has a URL; Validate says whether it is also safe to create.
type Path struct {
	kind Kind
	id   string
}

// ParsePath reads the id of an object of the given kind, with or without "andyx://" and a trailing slash.
func ParsePath(kind Kind, text string) (Path, error) {
	p, err := ParsePathWithin(kind, kind, text)
	if err != nil {
		return Path{}, err
	}
	p.kind = kind
	return p, nil
}

// ParsePathWithin reads an id whose depth lies between those of two kinds, and takes its kind from the
// depth. Five names read as a producer.
func ParsePathWithin(top, bottom Kind, text string) (Path, error) {
	id := TrimID(text)
	form := top.Form()
	if top != bottom {
		form = fmt.Sprintf("%s, down to %s", form, bottom.Form())
	}
	if id == "" {
		return Path{}, fmt.Errorf("the id is empty; write it as %s", form)
	}
	if depth := strings.Count(id, "/") + 1; depth < top.Depth() || depth > bottom.Depth() {
		return Path{}, fmt.Errorf("%s has %s%s; write it as %s", Quote(text), Count(depth, "name"), idOf(depth), form)
	}
	var p Path
	for name := range strings.SplitSeq(id, "/") {
		var err error
		p, err = p.Child(p.kind+1, name)
		if err != nil {
			return Path{}, fmt.Errorf("in %s, %w", Quote(text), err)
		}
	}
	return p, nil
}

func idOf(depth int) string {
	switch {
	case depth <= Topic.Depth():
		return fmt.Sprintf(", so it is the id of a %s", Kind(depth))
	case depth == Producer.Depth():
		return ", so it is the id of a producer or subscription"
	}
	return ""
}

// TrimID drops what may surround an id: "andyx://" and a trailing slash.
func TrimID(text string) string {
	if len(text) >= len(scheme) && strings.EqualFold(text[:len(scheme)], scheme) {
		text = text[len(scheme):]
	}
	return strings.TrimSuffix(text, "/")
}

// Child is the path of an object in p. It fails for a name that no URL reaches.
func (p Path) Child(kind Kind, name string) (Path, error) {
	if err := checkAddressable(name); err != nil {
		return Path{}, err
	}
	if p.kind == Node {
		return Path{kind, name}, nil
	}
	return Path{kind, p.id + "/" + name}, nil
}

// Kind is the kind of object that p names.
func (p Path) Kind() Kind { return p.kind }

// IsObject is false for the zero Path, which is the node, or an id that is not known.
func (p Path) IsObject() bool { return p.kind != Node }

// Level is the lowest tenant, product or component at or above p.
func (p Path) Level() Path {
	for p.kind > Component {
		p = p.Parent()
	}
	return p
}

// ID is the names from the tenant down, joined by slashes.
func (p Path) ID() string { return p.id }

// URI is the id as Andy X clients write it.
func (p Path) URI() string { return scheme + p.id }

// Name is the last name of the path.
func (p Path) Name() string { return p.id[strings.LastIndexByte(p.id, '/')+1:] }

// Parent is the path that holds p.
func (p Path) Parent() Path {
	return Path{p.kind.Parent(), p.id[:max(strings.LastIndexByte(p.id, '/'), 0)]}
}

// Lineage lists the paths from the tenant down to p itself.
func (p Path) Lineage() []Path {
	if p.kind == Node {
		return nil
	}
	return append(p.Parent().Lineage(), p)
}

// Compare orders paths as a tree, each before what it holds, and a producer before the subscription of its name.
func (p Path) Compare(q Path) int {
	for i := range min(len(p.id), len(q.id)) {
		switch a, b := p.id[i], q.id[i]; {
		case a == b:
		case a == '/' || b != '/' && a < b: // a name ends before any longer one that starts with it
			return -1
		default:
			return 1
		}
	}
	return cmp.Or(cmp.Compare(len(p.id), len(q.id)), cmp.Compare(p.kind, q.kind))
}

// Contains reports whether q is p or lies below it.
func (p Path) Contains(q Path) bool {
	return p == q || p.kind == Node || !p.kind.IsLeaf() && len(q.id) > len(p.id) && q.id[len(p.id)] == '/' && strings.HasPrefix(q.id, p.id)
}

// IDs lists the paths' ids. It is never nil, which users would see as null.
func IDs(paths []Path) []string {
	ids := make([]string, len(paths))
	for i, p := range paths {
		ids[i] = p.id
	}
	return ids
}

// Strings names each object, as String does.
func Strings(paths []Path) []string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = p.String()
	}
	return names
}

// String names the object in a sentence: topic "default/shop/orders/placed".
func (p Path) String() string {
	if p.kind == Node {
		return "the node"
	}
	return fmt.Sprintf("%s %q", p.kind, p.id)
}

// Validate reports why creating the object, or anything in it, could harm the node.
func (p Path) Validate() error {
	for _, level := range p.Lineage() {
		if err := ValidateName(level.Name()); err != nil {
			return err
		}
	}
	if len(p.id) > MaxIDBytes {
		return fmt.Errorf("the id %s has %d bytes and the limit is %d: the node builds file paths from it, "+
			"and a path that is too long stops the node from starting again; shorten one of its names",
			Quote(p.id), len(p.id), MaxIDBytes)
	}
	return nil
}

// IsTokensTopic reports whether p is a topic whose folder is the one in which its component keeps tokens.
// One that exists can be managed, but creating one harms the node.
func (p Path) IsTokensTopic() bool { return p.kind == Topic && strings.EqualFold(p.Name(), "tokens") }

// ValidateNew is Validate for an object that the node does not have yet.
func (p Path) ValidateNew() error {
	if p.IsTokensTopic() {
		return fmt.Errorf("a new topic cannot be named %q: every component has a folder named \"tokens\", and a topic "+
			"of that name, in any letter case, can stop the node from starting again; choose another name", p.Name())
	}
	return p.Validate()
}

func checkAddressable(name string) error {
	switch {
	case name == "":
		return errors.New("a name is empty; give it at least one character")
	case name == "." || name == "..":
		return fmt.Errorf("the name %q would send the request to another route of the node; choose another name", name)
	case strings.Contains(name, "/"):
		return fmt.Errorf(`the name %s contains "/", which separates the names in an id; the node would store it `+
			`as "%%2F"; use "-", "_" or "." instead`, Quote(name))
	}
	return nil
}

// Outermost lists, in order, the paths that lie in no other.
func Outermost(paths []Path) (outermost []Path) {
	for _, p := range slices.SortedFunc(slices.Values(paths), Path.Compare) {
		if len(outermost) == 0 || !outermost[len(outermost)-1].Contains(p) {
			outermost = append(outermost, p)
		}
	}
	return outermost
}

// CommonAncestor is the lowest object that is, or holds, each of the paths.
func CommonAncestor(paths []Path) Path {
	ancestor := paths[0]
	for _, p := range paths {
		for !ancestor.Contains(p) {
			ancestor = ancestor.Parent()
		}
	}
	return ancestor
}

// OfKind keeps the paths of one kind.
func OfKind(paths []Path, kind Kind) (kept []Path) {
	for _, p := range paths {
		if p.kind == kind {
			kept = append(kept, p)
		}
	}
	return kept
}

// CountKinds writes "2 components, 9 topics".
func CountKinds(paths []Path) string {
	counts := map[Kind]int{}
	for _, p := range paths {
		counts[p.Kind()]++
	}
	var parts []string
	for _, kind := range Kinds {
		if counts[kind] > 0 {
			parts = append(parts, Count(counts[kind], kind.String()))
		}
	}
	return strings.Join(parts, ", ")
}

// Deeper picks the lower of two paths, one of which holds the other.
func Deeper(a, b Path) Path {
	if a.Contains(b) {
		return b
	}
	return a
}

// SystemTenant holds the node's own products.
var SystemTenant = Path{Tenant, "system"}
