// Package reviewtest holds the fixtures that the tests of policy, review, drift, report and format share.
package reviewtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/review"
)

// Day is 24 hours.
const Day = 24 * time.Hour

var (
	// Now is the time of every run.
	Now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	// Closed is a node whose product needs a token, and Held is a live token of that product.
	Closed = Objects{"t/p": "auth"}
	Held   = Token("t/p", 1, 30*Day)
)

// At reads an id. A fifth name is a subscription.
func At(id string) andyx.Path {
	kind := andyx.Kind(strings.Count(id, "/") + 1)
	if kind.IsLeaf() {
		kind = andyx.Subscription
	}
	p, err := andyx.ParsePath(kind, id)
	if err != nil {
		panic(err)
	}
	return p
}

// Objects maps an id to words: "hard=30d", "soft=7d", "auth", "inactive", "encrypted", "no-auto", "latest" or "text".
type Objects map[string]string

func patchOf(kind andyx.Kind, words string) andyx.Patch {
	patch, defaults := andyx.Patch{}, andyx.Defaults(kind)
	for _, setting := range kind.Settings() {
		if !setting.Among(kind.CreateOnly()) {
			patch[setting] = defaults.Get(setting)
		}
	}
	for word := range strings.FieldsSeq(words) {
		name, text, _ := strings.Cut(word, "=")
		ttl, _ := andyx.SettingHardTTL.Parse(text)
		meaning, known := map[string]andyx.Patch{
			"hard":      {andyx.SettingHardTTL: ttl},
			"soft":      {andyx.SettingSoftTTL: ttl},
			"auth":      {andyx.SettingAuthorization: andyx.Flag(true)},
			"inactive":  {andyx.SettingActive: andyx.Flag(false)},
			"encrypted": {andyx.SettingEncryption: andyx.Flag(true)},
			"no-auto":   {andyx.SettingComponentAutoCreation: andyx.Flag(false)},
			"latest":    {andyx.SettingPosition: andyx.Text(andyx.Latest)},
			"text":      {andyx.SettingDescription: andyx.Text("text")},
		}[name]
		if !known {
			panic("unknown word " + word)
		}
		maps.Copy(patch, meaning)
	}
	return patch
}

// SettingsOf is the object's defaults, changed by the words.
func SettingsOf(id, words string) andyx.Settings {
	return patchOf(At(id).Kind(), words).Apply(andyx.Defaults(At(id).Kind()))
}

// Node is a node in memory.
type Node struct {
	*review.Memory
	tokens []andyx.Token
}

// Node holds the objects, and the topic t/p/c/x.
func (o Objects) Node() *Node {
	n := &Node{Memory: review.NewMemory()}
	n.Put(andyx.Object{Path: At("t/p/c/x"), Settings: andyx.Defaults(andyx.Topic)})
	for id, words := range o {
		n.Put(andyx.Object{Path: At(id), Settings: SettingsOf(id, words)})
	}
	return n
}

// Holding adds tokens.
func (n *Node) Holding(tokens ...andyx.Token) *Node {
	for _, token := range tokens {
		n.PutToken(token)
	}
	n.tokens = append(n.tokens, tokens...)
	return n
}

// Named gives the node the fingerprint "here".
func (n *Node) Named(peers ...string) *Node {
	n.NodeInfo = andyx.NodeInfo{ID: "first", Endpoint: "http://first", Fingerprint: "here", Peers: peers}
	return n
}

// Snapshot is what a walk of the node finds.
func (n *Node) Snapshot() *andyx.Snapshot {
	return &andyx.Snapshot{
		Paths: slices.SortedFunc(maps.Keys(n.Objects), andyx.Path.Compare), Objects: maps.Clone(n.Objects),
		Tokens: slices.Clone(n.tokens), Damaged: map[andyx.Path]error{},
	}
}

// ErrNoAnswer is the error of a read that Failing fails.
var ErrNoAnswer = errors.New("no answer")

// Failing is the node, but it cannot list the children of one parent.
func (n *Node) Failing(parent string) inspect.Node { return failingList{n, At(parent)} }

type failingList struct {
	inspect.Node
	parent andyx.Path
}

func (f failingList) Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	if parent == f.parent {
		return nil, ErrNoAnswer
	}
	return f.Node.Names(ctx, parent, kind)
}

// Token is a live one for both roles, which was issued 90 days before it expires.
func Token(scope string, n int, left time.Duration) andyx.Token {
	return andyx.Token{
		TokenID: andyx.TokenID{Scope: At(scope), Key: fmt.Sprintf("%08d-0000-0000-0000-000000000000", n)},
		Grant:   andyx.Grant{Roles: andyx.Roles, ExpiresAt: Now.Add(left)}, IssuedAt: Now.Add(left - 90*Day), Active: true,
	}
}

// Revoked is the token after its revocation.
func Revoked(token andyx.Token) andyx.Token {
	token.Active = false
	return token
}
