package andyx

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Fingerprint tells one node from another that has the same names. It is empty for a node without tenants.
type Fingerprint string

// NewFingerprint hashes the time at which a node created its oldest tenant.
func NewFingerprint(created time.Time) Fingerprint {
	sum := sha256.Sum256([]byte(created.UTC().Format(time.RFC3339Nano)))
	return Fingerprint(hex.EncodeToString(sum[:6]))
}

var fingerprintForm = regexp.MustCompile(`^[0-9a-f]{12}$`)

// ParseFingerprint reads a fingerprint in any letter case.
func ParseFingerprint(text string) (Fingerprint, error) {
	normal := strings.ToLower(strings.TrimSpace(text))
	if !fingerprintForm.MatchString(normal) {
		return "", fmt.Errorf(`%s is not a fingerprint; copy the 12 characters that review and drift print for the node, such as "69e1c634df0b"`, Quote(text))
	}
	return Fingerprint(normal), nil
}

func (f Fingerprint) String() string {
	if f == "" {
		return "no fingerprint"
	}
	return "fingerprint " + Quote(string(f))
}

// NodeInfo says which node answered, and which others are in its cluster.
type NodeInfo struct {
	ID, Endpoint string
	Fingerprint  Fingerprint
	Peers        []string // in order
	OfflinePeers []string
}

func (n NodeInfo) String() string {
	return fmt.Sprintf("node %s at %q (%s)", Quote(n.ID), n.Endpoint, n.Fingerprint)
}

// Snapshot is what was read of a node, in an order that does not depend on timing.
type Snapshot struct {
	Paths   []Path          // in tree order
	Objects map[Path]Object // those that were read, less the ones without settings
	// Partial holds the levels without settings. They still have their retention.
	Partial map[Path]Object
	Damaged map[Path]error
	// Unsupported holds the sound objects with a value that the provider does not know. They are in Objects
	// too, with that value as the node writes it.
	Unsupported map[Path]error
	Skipped     []Unreachable
	Tokens      []Token // as their levels list them
}

// Of lists the paths of one kind.
func (s *Snapshot) Of(kind Kind) []Path { return OfKind(s.Paths, kind) }

// HasDeleted reports whether one of the objects is marked as deleted.
func (s *Snapshot) HasDeleted() bool {
	return slices.ContainsFunc(s.Paths, func(p Path) bool { return p.Kind().IsLeaf() && s.Objects[p].Deleted })
}

// Has reports whether the object is among the paths.
func (s *Snapshot) Has(p Path) bool {
	_, found := slices.BinarySearchFunc(s.Paths, p, Path.Compare)
	return found
}

// Below lists an object and all that it holds.
func (s *Snapshot) Below(top Path) []Path {
	first, _ := slices.BinarySearchFunc(s.Paths, top, Path.Compare)
	end := first
	for end < len(s.Paths) && top.Contains(s.Paths[end]) {
		end++
	}
	return s.Paths[first:end]
}

// RetentionRecordedAt is when the node last stored a TTL of a level. It is zero if the level has none.
func (s *Snapshot) RetentionRecordedAt(level Path) time.Time {
	if o, damaged := s.Partial[level]; damaged {
		return o.RetentionRecordedAt
	}
	return s.Objects[level].RetentionRecordedAt
}

// Chain is a level and those above it. It is nil if one of them has no settings.
func (s *Snapshot) Chain(level Path) (chain Chain) {
	for _, p := range level.Lineage() {
		o, read := s.Objects[p]
		if !read {
			return nil
		}
		chain = append(chain, o)
	}
	return chain
}

// Unreachable is an object that the node lists under a name which no URL reaches, or which is not in
// Unicode's composed form: Terraform would rewrite that one, and so name another object.
type Unreachable struct {
	Parent Path
	Kind   Kind
	Name   string
}

func (u Unreachable) String() string {
	return fmt.Sprintf("%s %s in %s", u.Kind, Quote(u.Name), u.Parent)
}

// Reason says why the object is skipped.
func (u Unreachable) Reason() string {
	if !norm.NFC.IsNormalString(u.Name) {
		return "its name is not in Unicode normalization form NFC, and Terraform converts all text to that form"
	}
	return "its name cannot be written in a URL"
}

// Require returns ErrMissing for the highest level of p that is not among the paths.
func (s *Snapshot) Require(p Path) error {
	for _, level := range p.Lineage() {
		if !s.Has(level) {
			return fmt.Errorf("%s %w", level, ErrMissing)
		}
	}
	return nil
}
