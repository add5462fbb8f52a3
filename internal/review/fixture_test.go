package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// at reads an id. A fifth name is a subscription.
func at(id string) andyx.Path {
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

// objects maps an id to words: "hard=30d", "soft=7d", "auth", "inactive", "encrypted", "no-auto", "latest" or "text".
type objects map[string]string

func patchOf(kind andyx.Kind, words string) andyx.Patch {
	patch, defaults := andyx.Patch{}, andyx.Defaults(kind)
	for _, setting := range kind.Settings() {
		if !setting.Among(kind.CreateOnly()) {
			patch[setting] = defaults.Get(setting)
		}
	}
	for word := range strings.FieldsSeq(words) {
		name, ttl, _ := strings.Cut(word, "=")
		policy, _ := andyx.SettingHardTTL.Parse(ttl)
		maps.Copy(patch, map[string]andyx.Patch{
			"hard": {andyx.SettingHardTTL: policy}, "soft": {andyx.SettingSoftTTL: policy},
			"auth": {andyx.SettingAuthorization: andyx.Flag(true)}, "inactive": {andyx.SettingActive: andyx.Flag(false)},
			"encrypted": {andyx.SettingEncryption: andyx.Flag(true)}, "no-auto": {andyx.SettingComponentAutoCreation: andyx.Flag(false)},
			"latest": {andyx.SettingPosition: andyx.Text(andyx.Latest)}, "text": {andyx.SettingDescription: andyx.Text("text")},
		}[name])
	}
	return patch
}

func settingsOf(id, words string) andyx.Settings {
	return patchOf(at(id).Kind(), words).Apply(andyx.Defaults(at(id).Kind()))
}

// node also holds the topic t/p/c/x.
func (o objects) node() *memory {
	s := newMemory()
	s.put(andyx.Object{Path: at("t/p/c/x"), Settings: andyx.Defaults(andyx.Topic)})
	for id, words := range o {
		s.put(andyx.Object{Path: at(id), Settings: settingsOf(id, words)})
	}
	return s
}

// updates changes objects from what the node holds, parents first.
func (o objects) updates(to objects) (changes []*Change) {
	for _, id := range slices.Sorted(maps.Keys(to)) {
		p := at(id)
		changes = append(changes, &Change{Action: Update, Kind: p.Kind(), From: p, To: p, Prior: settingsOf(id, o[id]), Patch: patchOf(p.Kind(), to[id])})
	}
	return changes
}

func create(id, words string) *Change {
	return &Change{Action: Create, Kind: at(id).Kind(), To: at(id), Patch: patchOf(at(id).Kind(), words)}
}

func destroy(id string) *Change { return &Change{Action: Delete, Kind: at(id).Kind(), From: at(id)} }

// replaceTopic replaces t/p/c/x.
func replaceTopic(to string) *Change {
	const from = "t/p/c/x"
	c := create(to, "")
	c.Action, c.From, c.Prior = Replace, at(from), settingsOf(from, "")
	return c
}

func with(c *Change, edit func(*Change)) *Change {
	edit(c)
	return c
}

func unknown(c *Change, settings ...andyx.Setting) *Change {
	c.Unknown = settings
	return c
}

// inFile makes changes look as a plan file shows them.
func inFile(file string, changes ...*Change) []*Change {
	for _, c := range changes {
		c.Address, c.File, c.Block = "the."+c.subject().Name(), file, cmp.Or(c.Block, &Block{RefersToParent: true})
	}
	return changes
}

func mustPolicy(t *testing.T, text string) *Policy {
	t.Helper()
	policy, err := parsePolicy("policy.hcl", []byte(text), Danger)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func options(t *testing.T, node Node, policy string) Options {
	return Options{Node: node, Policy: mustPolicy(t, policy), Now: func() time.Time { return now }}
}

func newGate(t *testing.T, node Node, policy string) *Gate {
	return NewGate(options(t, node, ""), mustPolicy(t, policy))
}

// plan checks each change as a provider does: without knowing of those that follow.
func (g *Gate) plan(t *testing.T, changes ...*Change) (all []Finding) {
	t.Helper()
	for _, c := range changes {
		findings, err := g.Check(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, findings...)
	}
	return all
}

func planOf(changes ...*Change) []*Plan {
	for _, c := range changes {
		inFile(cmp.Or(c.File, "plan"), c)
	}
	return []*Plan{{Objects: changes}}
}

func reviewAll(t *testing.T, node Node, policy string, changes ...*Change) *Result {
	t.Helper()
	result, err := Plans(t.Context(), options(t, node, policy), planOf(changes...))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// snapshot is what a walk of the node finds.
func (m *memory) snapshot() *andyx.Snapshot {
	return &andyx.Snapshot{
		Paths: slices.SortedFunc(maps.Keys(m.objects), andyx.Path.Compare), Objects: maps.Clone(m.objects),
		Tokens: slices.Collect(maps.Values(m.tokens)), Damaged: map[andyx.Path]error{},
	}
}

func fails(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Fails })
}

// blocksOf is the findings' printed blocks, with a reason filled in.
func blocksOf(findings ...Finding) (text string) {
	for _, f := range findings {
		for _, b := range f.AcceptBlocks {
			text += strings.Replace(b.String(), `= ""`, `= "why"`, 1) + "\n"
		}
	}
	return text
}

// says is fragments that the findings' text holds, or with "!" before them, does not.
type says = []string

// example is one row of a table: a node, changes to it, and the findings, each as "rule id".
type example struct {
	node    objects
	changes []*Change
	want    string
	says    says
}

// expect checks the findings, each given as "rule id", against the fragments that their text must hold.
func expect(t *testing.T, findings []Finding, want string, fragments ...string) {
	t.Helper()
	var got []string
	var text string
	for _, f := range findings {
		got = append(got, f.Rule.Name+" "+f.Path.ID())
		text += f.Summary + "\n" + f.Explanation() + "\n"
	}
	if slices.Sort(got); strings.Join(got, ", ") != want {
		t.Fatalf("found %q, want %q:\n%s", got, want, text)
	}
	holds(t, text, fragments...)
}

func holds(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if absent, isAbsent := strings.CutPrefix(fragment, "!"); strings.Contains(text, absent) == isAbsent {
			t.Errorf("%q does not hold for:\n%s", fragment, text)
		}
	}
}

// stored is the objects as a state holds them.
func (o objects) stored(r Resource) (held []Stored[andyx.Object]) {
	for _, id := range slices.Sorted(maps.Keys(o)) {
		r.Address = "the." + at(id).Name()
		held = append(held, Stored[andyx.Object]{Resource: r, Value: andyx.Object{Path: at(id), Settings: settingsOf(id, o[id])}})
	}
	return held
}
