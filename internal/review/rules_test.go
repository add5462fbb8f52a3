package review_test

import (
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

// example is one row of a table: a node, changes to it, and the findings, each as "rule id".
type example struct {
	node    Objects
	changes []*review.Change
	want    string
	says    Says
}

var updates = map[string]struct {
	node, to Objects
	want     string
	says     Says
}{
	"a shorter TTL": {Objects{"t/p": "hard=30d"}, Objects{"t/p": "hard=7d"}, "retention-shortened t/p",
		Says{`Before: hard 30d, from "t/p". After: hard 7d, from "t/p".`, "consumed or not", "earlier apply"}},
	"a soft TTL appears": {nil, Objects{"t/p/c": "soft=1h"}, "retention-shortened t/p/c",
		Says{"Before: kept for ever", "every subscription has consumed", "!consumed or not", "!earlier apply"}},
	"a soft TTL escapes and shortens": {Objects{"t": "hard=30d"}, Objects{"t/p/c": "soft=1d"}, "hard-ttl-lost t/p/c, retention-shortened t/p/c",
		Says{"!for ever", "!consumed or not", `set hard_ttl = "30d" on component "t/p/c".`}},
	"each component is counted": {Objects{"t/p/c/y": "", "t/p/d/x": "", "t/p/empty": "", "t/q": "hard=9d", "t/q/c/x": ""}, Objects{"t": "hard=1d"},
		"retention-shortened t", Says{`"t/p/c": 2 topics`, `"t/p/d": 1 topic`, "!empty", "!t/q"}},
	"an override is removed":  {Objects{"t": "hard=7d", "t/p/c": "hard=30d"}, Objects{"t/p/c": ""}, "retention-shortened t/p/c", Says{`After: hard 7d, from "t"`}},
	"a longer TTL":            {Objects{"t/p": "hard=7d"}, Objects{"t/p": "hard=30d"}, "", nil},
	"an overridden level":     {Objects{"t/p": "hard=30d", "t/p/c": "hard=9d"}, Objects{"t/p": "hard=1d"}, "", nil},
	"the parent grows late":   {Objects{"t/p": "hard=7d", "t/p/c": "hard=30d"}, Objects{"t/p": "hard=60d", "t/p/c": ""}, "retention-shortened t/p/c", Says{"two applies"}},
	"both grow":               {Objects{"t": "hard=90d"}, Objects{"t": "hard=200d", "t/p": "hard=100d"}, "", nil},
	"an override comes late":  {Objects{"t/p": "hard=30d"}, Objects{"t/p": "hard=7d", "t/p/c": "hard=30d"}, "retention-shortened t/p", Says{"in an earlier apply"}},
	"the parent's new policy": {Objects{"t/p": "hard=60d", "t/p/c": "hard=30d"}, Objects{"t/p": "hard=7d", "t/p/c": ""}, "retention-shortened t/p/c", nil},
	"the only hard TTL goes":  {Objects{"t": "hard=30d"}, Objects{"t": ""}, "hard-ttl-lost t", Says{"lose their hard TTL", "kept for ever"}},
	"a long soft TTL escapes": {Objects{"t": "hard=30d"}, Objects{"t/p/c": "soft=60d"}, "hard-ttl-lost t/p/c", Says{"escapes", "shorten its soft_ttl"}},
	"a hard TTL above":        {Objects{"t/p/c": "soft=1d"}, Objects{"t/p": "hard=30d"}, "hard-ttl-lost t/p", Says{`Component "t/p/c" escapes`}},
	"an old escape":           {Objects{"t/p": "hard=30d", "t/p/c": "soft=1d"}, Objects{"t/p": "hard=40d"}, "", nil},
	"opened":                  {Objects{"t/p": "auth"}, Objects{"t/p": ""}, "topics-opened t/p", Says{`Before: a token of "t/p". After: open to any client.`}},
	"both opened":             {Objects{"t/p": "auth", "t/p/c": "auth"}, Objects{"t/p": "", "t/p/c": ""}, "token-dropped t/p, token-dropped t/p/c, topics-opened t/p/c", nil},
	"still closed above":      {Objects{"t": "auth", "t/p/c": "auth"}, Objects{"t/p/c": ""}, "token-dropped t/p/c", nil},
	"still closed below":      {Objects{"t": "auth", "t/p/c": "auth"}, Objects{"t": ""}, "token-dropped t", nil},
	"closed":                  {nil, Objects{"t/p/c": "auth"}, "clients-locked-out t/p/c", Says{"one more token"}},
	"closed without topics":   {Objects{"t/q": ""}, Objects{"t/q": "auth"}, "", nil},
	"deactivated":             {nil, Objects{"t": "inactive"}, "clients-locked-out t, needs-restart t", Says{"will be refused", "from true to false"}},
	"an inert flag":           {nil, Objects{"t": "encrypted"}, "no-effect t", nil},
	"an inert flag goes":      {Objects{"t": "encrypted"}, Objects{"t": ""}, "", nil},
	"a dropped flag":          {nil, Objects{"t/p": "no-auto"}, "cannot-change t/p", Says{"Remove the argument"}},
	"a fixed description":     {nil, Objects{"t/p/c": "text"}, "cannot-change t/p/c", Says{"description differs", `!"text"`}},
}

func TestUpdatesGetTheirFindingsAndNoOthers(t *testing.T) {
	for name, c := range updates {
		t.Run(name, func(t *testing.T) {
			Expect(t, NewGate(t, c.node.Node(), "").Plan(t, c.node.Updates(c.to)...), c.want, c.says...)
		})
	}
}

func protect(c *review.Change) { c.ProtectedBefore = true }

var createsAndDestroys = map[string]example{
	"an unknown position":  {nil, []*review.Change{With(Create("t/p/c/x/a", ""), func(c *review.Change) { c.Unknown = []andyx.Setting{andyx.SettingPosition} })}, "", nil},
	"a new tree":           {nil, []*review.Change{Create("n", "hard=1d auth"), Create("n/p", "hard=1h"), Create("n/p/c", ""), Create("n/p/c/x", "")}, "", nil},
	"a new escape":         {nil, []*review.Change{Create("n", "hard=1d"), Create("n/p", "soft=1h")}, "hard-ttl-lost n/p", nil},
	"a taken name":         {nil, []*review.Change{Create("t/p", "hard=1d")}, "already-exists t/p, retention-shortened t/p", Says{"will fail", "hard_ttl from none to 1d"}},
	"another letter case":  {nil, []*review.Change{Create("t/p/c/X", ""), Create("t/a", ""), Create("t/A", "")}, "already-exists t/A, already-exists t/p/c/X", nil},
	"a topic named tokens": {nil, []*review.Change{Create("t/p/c/tokens", "")}, "cannot-change t/p/c/tokens", nil},
	"not ASCII":            {nil, []*review.Change{Create("t/p/c/zürich", "")}, "client-mismatch t/p/c/zürich", Says{"ASCII"}},
	"no position":          {nil, []*review.Change{Create("t/p/c/x/a", ""), Create("t/p/c/x/b", "latest")}, "client-mismatch t/p/c/x/a", Says{"InitialPosition"}},
	"one id twice":         {nil, []*review.Change{Create("t/n", ""), Create("t/n", "")}, "declared-twice t/n", nil},
	"a destroy":            {Objects{"t/p/c/x/s": ""}, []*review.Change{Destroy("t/p/c/x")}, "destroyed t/p/c/x", Says{"still be served", `subscription "t/p/c/x/s"`}},
	"the same name":        {nil, []*review.Change{ReplaceTopic("t/p/c/x")}, "destroyed t/p/c/x", Says{"reused"}},
	"protected":            {nil, []*review.Change{With(Destroy("t/p"), protect)}, "destroyed t/p, protected t/p", nil},
	"a move":               {Objects{"t/p/d": ""}, []*review.Change{ReplaceTopic("t/p/d/x")}, "renamed t/p/c/x", Says{"Moving topic"}},
	"a rename":             {nil, []*review.Change{ReplaceTopic("t/p/c/y")}, "renamed t/p/c/x", Says{"new, empty topic", "!Before"}},
	"a move between closed components": {Objects{"t/p/c": "auth", "t/p/d": "auth"}, []*review.Change{ReplaceTopic("t/p/d/x")}, "renamed t/p/c/x",
		Says{`Before: a token of "t/p/c". After: a token of "t/p/d".`}},
}

func TestCreatesAndDestroysGetTheirFindingsAndNoOthers(t *testing.T) {
	for name, c := range createsAndDestroys {
		t.Run(name, func(t *testing.T) {
			Expect(t, NewGate(t, c.node.Node(), "").Plan(t, c.changes...), c.want, c.says...)
		})
	}
}

func TestAnUnknownValueIsFoundWhereItDecides(t *testing.T) {
	node := Objects{"t/p": "hard=7d", "t/p/c": "hard=30d"}
	changes := node.Updates(Objects{"t/p": "hard=7d", "t/p/c": ""})
	Unknown(changes[0], andyx.SettingRetention)
	Expect(t, NewGate(t, node.Node(), "").Plan(t, changes...), "retention-shortened t/p/c, unknown-until-apply t/p/c", `After: hard 7d, from "t/p"`, "After: not known.")
}
