package review

import (
	"context"
	"errors"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

var updates = map[string]struct {
	node, to objects
	want     string
	says     says
}{
	"a shorter TTL": {objects{"t/p": "hard=30d"}, objects{"t/p": "hard=7d"}, "retention-shortened t/p",
		says{`Before: hard 30d, from "t/p". After: hard 7d, from "t/p".`, "consumed or not", "earlier apply"}},
	"a soft TTL appears": {nil, objects{"t/p/c": "soft=1h"}, "retention-shortened t/p/c",
		says{"Before: kept for ever", "every subscription has consumed", "!consumed or not", "!earlier apply"}},
	"a soft TTL escapes and shortens": {objects{"t": "hard=30d"}, objects{"t/p/c": "soft=1d"}, "hard-ttl-lost t/p/c, retention-shortened t/p/c",
		says{"!for ever", "!consumed or not", `set hard_ttl = "30d" on component "t/p/c".`}},
	"each component is counted": {objects{"t/p/c/y": "", "t/p/d/x": "", "t/p/empty": "", "t/q": "hard=9d", "t/q/c/x": ""}, objects{"t": "hard=1d"},
		"retention-shortened t", says{`"t/p/c": 2 topics`, `"t/p/d": 1 topic`, "!empty", "!t/q"}},
	"an override is removed":  {objects{"t": "hard=7d", "t/p/c": "hard=30d"}, objects{"t/p/c": ""}, "retention-shortened t/p/c", says{`After: hard 7d, from "t"`}},
	"a longer TTL":            {objects{"t/p": "hard=7d"}, objects{"t/p": "hard=30d"}, "", nil},
	"an overridden level":     {objects{"t/p": "hard=30d", "t/p/c": "hard=9d"}, objects{"t/p": "hard=1d"}, "", nil},
	"the parent makes up":     {objects{"t/p": "hard=7d", "t/p/c": "hard=30d"}, objects{"t/p": "hard=60d", "t/p/c": ""}, "", nil},
	"both grow":               {objects{"t": "hard=90d"}, objects{"t": "hard=200d", "t/p": "hard=100d"}, "", nil},
	"an override comes late":  {objects{"t/p": "hard=30d"}, objects{"t/p": "hard=7d", "t/p/c": "hard=30d"}, "retention-shortened t/p", says{"too late"}},
	"the parent's new policy": {objects{"t/p": "hard=60d", "t/p/c": "hard=30d"}, objects{"t/p": "hard=7d", "t/p/c": ""}, "retention-shortened t/p/c", nil},
	"the only hard TTL goes":  {objects{"t": "hard=30d"}, objects{"t": ""}, "hard-ttl-lost t", says{"lose their hard TTL", "kept for ever"}},
	"a long soft TTL escapes": {objects{"t": "hard=30d"}, objects{"t/p/c": "soft=60d"}, "hard-ttl-lost t/p/c", says{"escapes", "shorten its soft_ttl"}},
	"a hard TTL above":        {objects{"t/p/c": "soft=1d"}, objects{"t/p": "hard=30d"}, "hard-ttl-lost t/p", says{`Component "t/p/c" escapes`}},
	"an old escape":           {objects{"t/p": "hard=30d", "t/p/c": "soft=1d"}, objects{"t/p": "hard=40d"}, "", nil},
	"opened":                  {objects{"t/p": "auth"}, objects{"t/p": ""}, "topics-opened t/p", says{`Before: a token of "t/p". After: open to any client.`}},
	"both opened":             {objects{"t/p": "auth", "t/p/c": "auth"}, objects{"t/p": "", "t/p/c": ""}, "token-dropped t/p, topics-opened t/p/c", nil},
	"still closed above":      {objects{"t": "auth", "t/p/c": "auth"}, objects{"t/p/c": ""}, "token-dropped t/p/c", nil},
	"still closed below":      {objects{"t": "auth", "t/p/c": "auth"}, objects{"t": ""}, "token-dropped t", nil},
	"closed":                  {nil, objects{"t/p/c": "auth"}, "clients-locked-out t/p/c", says{"one more token"}},
	"closed without topics":   {objects{"t/q": ""}, objects{"t/q": "auth"}, "", nil},
	"deactivated":             {nil, objects{"t": "inactive"}, "clients-locked-out t, needs-restart t", says{"will be refused", "from true to false"}},
	"an inert flag":           {nil, objects{"t": "encrypted"}, "no-effect t", nil},
	"an inert flag goes":      {objects{"t": "encrypted"}, objects{"t": ""}, "", nil},
	"a dropped flag":          {nil, objects{"t/p": "no-auto"}, "cannot-change t/p", says{"Remove the argument"}},
	"a fixed description":     {nil, objects{"t/p/c": "text"}, "cannot-change t/p/c", says{"description differs", `!"text"`}},
}

func TestUpdatesGetTheirFindingsAndNoOthers(t *testing.T) {
	for name, c := range updates {
		t.Run(name, func(t *testing.T) {
			expect(t, newGate(t, c.node.node(), "").plan(t, c.node.updates(c.to)...), c.want, c.says...)
		})
	}
}

func protect(c *Change) { c.Protected = true }

var createsAndDestroys = map[string]example{
	"an unknown position":  {nil, []*Change{with(create("t/p/c/x/a", ""), func(c *Change) { c.Unknown = []andyx.Setting{andyx.SettingPosition} })}, "", nil},
	"a new tree":           {nil, []*Change{create("n", "hard=1d auth"), create("n/p", "hard=1h"), create("n/p/c", ""), create("n/p/c/x", "")}, "", nil},
	"a new escape":         {nil, []*Change{create("n", "hard=1d"), create("n/p", "soft=1h")}, "hard-ttl-lost n/p", nil},
	"a taken name":         {nil, []*Change{create("t/p", "hard=1d")}, "already-exists t/p, retention-shortened t/p", says{"will fail", "hard_ttl from none to 1d"}},
	"another letter case":  {nil, []*Change{create("t/p/c/X", ""), create("t/a", ""), create("t/A", "")}, "already-exists t/A, already-exists t/p/c/X", nil},
	"a topic named tokens": {nil, []*Change{create("t/p/c/tokens", "")}, "cannot-change t/p/c/tokens", nil},
	"not ASCII":            {nil, []*Change{create("t/p/c/zürich", "")}, "client-mismatch t/p/c/zürich", says{"ASCII"}},
	"no position":          {nil, []*Change{create("t/p/c/x/a", ""), create("t/p/c/x/b", "latest")}, "client-mismatch t/p/c/x/a", says{"InitialPosition"}},
	"one id twice":         {nil, []*Change{create("t/n", ""), create("t/n", "")}, "declared-twice t/n", nil},
	"a destroy":            {objects{"t/p/c/x/s": ""}, []*Change{destroy("t/p/c/x")}, "destroyed t/p/c/x", says{"still be served", `subscription "t/p/c/x/s"`}},
	"the same name":        {nil, []*Change{replaceTopic("t/p/c/x")}, "destroyed t/p/c/x", says{"reused"}},
	"protected":            {nil, []*Change{with(destroy("t/p"), protect)}, "destroyed t/p, protected t/p", nil},
	"a move":               {objects{"t/p/d": ""}, []*Change{replaceTopic("t/p/d/x")}, "renamed t/p/c/x", says{"Moving topic"}},
	"a rename":             {nil, []*Change{replaceTopic("t/p/c/y")}, "renamed t/p/c/x", says{"new, empty topic", "!Before"}},
	"a move between closed components": {objects{"t/p/c": "auth", "t/p/d": "auth"}, []*Change{replaceTopic("t/p/d/x")}, "renamed t/p/c/x",
		says{`Before: a token of "t/p/c". After: a token of "t/p/d".`}},
}

func TestCreatesAndDestroysGetTheirFindingsAndNoOthers(t *testing.T) {
	for name, c := range createsAndDestroys {
		t.Run(name, func(t *testing.T) {
			expect(t, newGate(t, c.node.node(), "").plan(t, c.changes...), c.want, c.says...)
		})
	}
}

func TestAnUnknownValueIsFoundWhereItDecides(t *testing.T) {
	node := objects{"t/p": "hard=7d", "t/p/c": "hard=30d"}
	changes := node.updates(objects{"t/p": "hard=7d", "t/p/c": ""})
	changes[0].Unknown = []andyx.Setting{andyx.SettingRetention}
	expect(t, newGate(t, node.node(), "").plan(t, changes...), "unknown-until-apply t/p/c", "After: not known until apply")
}

func TestAnOfflinePeerIsFoundOnlyForAWrite(t *testing.T) {
	var node objects
	cluster := node.node()
	cluster.info.OfflinePeers = []string{"second"}
	expect(t, newGate(t, cluster, "").plan(t, node.updates(objects{"t/p": ""})...), "")
	expect(t, newGate(t, cluster, "").plan(t, node.updates(objects{"t/p": "text"})...), "peer-offline t", `"second"`, "endpoint set to that node")
}

type failingLists struct{ *memory }

func (failingLists) Names(context.Context, andyx.Path, andyx.Kind) (map[string]int, error) {
	return nil, errors.New("no answer")
}

func TestAFailedReadNamesTheRulesThatItKeptFromRunning(t *testing.T) {
	var node objects
	findings := newGate(t, failingLists{node.node()}, "").plan(t, node.updates(objects{"t": "hard=1d"})...)
	expect(t, findings, "unknown-until-apply t", "retention-shortened", "!topics-opened")
}

func TestATokenIsExpiringInTheShorterOfAWeekAndAFifthOfItsLife(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		life, left time.Duration
		action     Action
		want       bool
	}{
		{90 * day, 7*day + time.Minute, Update, false}, {90 * day, 7 * day, Update, true}, {10 * day, 2*day + time.Minute, Update, false},
		{10 * day, 2 * day, Update, true}, {10 * day, time.Minute, Replace, false}, {10 * day, time.Minute, Delete, false},
	} {
		id, expiry := andyx.TokenID{Scope: at("t"), Key: "key"}, now.Add(c.left)
		node := objects{}.node()
		node.tokens[id] = andyx.Token{TokenID: id, IssuedAt: expiry.Add(-c.life)}
		for _, validFor := range []andyx.TTL{andyx.TTL(c.life.Minutes()), 0} {
			token := Token{TokenID: id, Grant: andyx.Grant{ExpiresAt: expiry}, ValidFor: validFor}
			findings := newGate(t, node, "").CheckToken(t.Context(), &TokenChange{Action: c.action, Prior: token, Planned: token})
			if got := len(findings) == 1 && findings[0].Rule.Name == "token-expiring"; got != c.want {
				t.Errorf("%+v with valid_for %s: found %v", c, validFor, findings)
			}
		}
	}
}

func TestEveryRuleHasItsEntryInTheManual(t *testing.T) {
	for _, rule := range Rules() {
		if rule.Doc.Meaning == "" || rule.Doc.Example == "" || rule.Doc.Fix == "" {
			t.Errorf("%s has the entry %+v", rule.Name, rule.Doc)
		}
	}
}
