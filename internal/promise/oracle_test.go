package promise

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"terraform-provider-andyx/internal/harness"
)

const (
	day     = 24 * 60 // minutes
	forever = math.MaxInt
)

// world is what the node stores at one moment, by id.
type world map[string]settings

type storedTTL struct {
	Type    string `json:"type"`
	Minutes int    `json:"timeToLiveInMinutes"`
}

func (n *node) readWorld() world {
	w := world{}
	var walk func(id string)
	walk = func(id string) {
		if w[id] = n.readSettings(id); kindOf(id) < topic {
			for _, name := range ask[[]string](n, harness.Route(id)+"/"+kinds[kindOf(id)+1]+"s") {
				walk(id + "/" + name)
			}
		}
	}
	walk(root)
	return w
}

// reread returns the world after a write to one object. A delete can take effect late, so it also looks for those.
func (n *node) reread(w world, written string) world {
	w = maps.Clone(w)
	w[written] = settings{}
	maps.DeleteFunc(w, func(id string, _ settings) bool {
		return (id == written || n.Deleted(sandboxKinds[kindOf(id)], id)) && n.call("GET", harness.Route(id), nil) == nil
	})
	if _, exists := w[written]; exists {
		w[written] = n.readSettings(written)
	}
	return w
}

func (n *node) readSettings(id string) (s settings) {
	if kindOf(id) == topic {
		return s
	}
	route := harness.Route(id)
	s.auth = ask[struct{ IsAuthorizationEnabled bool }](n, route+"/settings").IsAuthorizationEnabled
	s.inactive = kindOf(id) == tenant && !ask[struct{ IsActive bool }](n, route).IsActive
	for _, ttl := range ask[[]storedTTL](n, route+"/retentions") {
		if ttl.Type == "SOFT_TTL" {
			s.soft = ttl.Minutes / day
		} else {
			s.hard = ttl.Minutes / day
		}
	}
	return s
}

// effective is what applies to an object.
type effective struct {
	soft, hard int
	tokens     []string // the levels whose token a client needs, from the top
	inactive   bool
}

// effective takes both TTLs from the nearest level that has either, and a token from every level that asks for one.
func (w world) effective(id string) (e effective) {
	for ; id != "."; id = path.Dir(id) {
		level := w[id]
		if e.soft == 0 && e.hard == 0 {
			e.soft, e.hard = level.soft, level.hard
		}
		if level.auth {
			e.tokens = slices.Insert(e.tokens, 0, id)
		}
		e.inactive = level.inactive
	}
	return e
}

func orForever(days int) int {
	if days == 0 {
		return forever
	}
	return days
}

// unread and read are how many days a message lives, before and after every subscription has consumed it.
func (e effective) unread() int { return orForever(e.hard) }
func (e effective) read() int   { return min(orForever(e.soft), e.unread()) }

// harm is something that happened to a topic or a component, under the name of the rule that must report it.
type harm struct {
	rule, id string
	ttl      int    // the age in days at which messages were lost
	token    string // the level whose token clients lacked
}

// losses is what a sweep or a client would meet at this moment, on the topics that were there before.
func (w world) losses(before world) (harms []harm) {
	for _, id := range before.ids(topic) {
		if _, exists := w[id]; !exists {
			continue
		}
		old, now := before.effective(id), w.effective(id)
		if now.read() < old.read() {
			harms = append(harms, harm{rule: "retention-shortened", id: id, ttl: now.read()})
		}
		if now.unread() < old.unread() {
			harms = append(harms, harm{rule: "retention-shortened", id: id, ttl: now.unread()})
		}
		if len(old.tokens) > 0 && len(now.tokens) == 0 {
			harms = append(harms, harm{rule: "topics-opened", id: id})
		}
		if now.inactive && !old.inactive {
			harms = append(harms, harm{rule: "clients-locked-out", id: id})
		}
		for _, level := range now.tokens {
			if !slices.Contains(old.tokens, level) {
				harms = append(harms, harm{rule: "clients-locked-out", id: id, token: level})
			}
		}
	}
	return harms
}

// lapses is the harms that need time, so they count only once a resource has made all of its writes. A level that gets
// two TTLs has only one of them for a moment.
func (w world) lapses(before world, p policy) (harms []harm) {
	for _, id := range before.ids(topic) {
		if _, exists := w[id]; exists && before.effective(id).hard > 0 && w.effective(id).hard == 0 {
			harms = append(harms, harm{rule: "hard-ttl-lost", id: id})
		}
	}
	for _, h := range w.breaches(p) {
		old, now := before.effective(h.id), w.effective(h.id)
		worse := map[string]bool{"max-hard-ttl": now.unread() > old.unread(), "min-ttl": now.read() < old.read(), "token-required": len(old.tokens) > 0}
		if _, existed := before[h.id]; !existed || worse[h.rule] {
			harms = append(harms, h)
		}
	}
	return harms
}

// breaches lists the components that break a require block.
func (w world) breaches(p policy) (harms []harm) {
	for _, id := range w.ids(component) {
		e := w.effective(id)
		for _, r := range p.requires {
			if !within(id, r.scope) {
				continue
			}
			if e.unread() > orForever(r.maxHard) {
				harms = append(harms, harm{rule: "max-hard-ttl", id: id})
			}
			if e.read() < r.minTTL {
				harms = append(harms, harm{rule: "min-ttl", id: id})
			}
			if r.token && len(e.tokens) == 0 {
				harms = append(harms, harm{rule: "token-required", id: id})
			}
		}
	}
	return harms
}

// undeclared lists the topmost objects that have nothing of a state at or below them.
func (w world) undeclared(held []heldValues) (harms []harm) {
	covered := func(scope string) bool {
		return slices.ContainsFunc(held, func(h heldValues) bool { return within(cmp.Or(h.Level, h.ID), scope) })
	}
	for id := range w {
		if !covered(id) && covered(path.Dir(id)) {
			harms = append(harms, harm{rule: "undeclared", id: id})
		}
	}
	return harms
}

func (w world) ids(kind int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w)), func(id string) bool { return kindOf(id) != kind })
}
