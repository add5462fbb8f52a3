package promise

import (
	"maps"
	"math"
	"path"
	"slices"
)

const (
	day     = 24 * 60 // minutes
	forever = math.MaxInt
)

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

// harm is something that happened to an object, under the name of the rule that must report it.
type harm struct {
	rule, id string
	ttl      int    // in days: the age at which messages were lost, or the value that breaks a limit
	unread   bool   // whether messages were lost that nobody had read, as only a hard TTL does
	token    string // the level whose token clients lacked, or the id of a token
}

// suffered is the harms of a series of moments, to the objects that were there at the first. One that is deleted suffers
// nothing more: what comes back under its name is new.
func suffered(moments []moment) (harms []harm) {
	before := moment{maps.Clone(moments[0].world), moments[0].keys}
	for i, now := range moments[1:] {
		for _, id := range before.ids(topic, producer, subscription) {
			if !now.has(id) {
				harms = append(harms, harm{rule: "destroyed", id: id})
				delete(before.world, id)
			}
		}
		harms = slices.Concat(harms, now.losses(before.world), revocations(before, moments[i].keys, now))
	}
	return harms
}

// survivors is the part of the first moment that is there at every other.
func survivors(moments []moment) world {
	w := maps.Clone(moments[0].world)
	for _, m := range moments {
		maps.DeleteFunc(w, func(id string, _ settings) bool { return !m.has(id) })
	}
	return w
}

// losses is what a sweep or a client would meet at this moment, on the topics that were there before.
func (w world) losses(before world) (harms []harm) {
	for _, id := range before.ids(topic) {
		old, now := before.effective(id), w.effective(id)
		if now.read() < old.read() {
			harms = append(harms, harm{rule: "retention-shortened", id: id, ttl: now.read()})
		}
		if now.unread() < old.unread() {
			harms = append(harms, harm{rule: "retention-shortened", id: id, ttl: now.unread(), unread: true})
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
func (w world) lapses(before world, topics []string, p policy) (harms []harm) {
	for _, id := range topics {
		if before.effective(id).hard > 0 && w.effective(id).hard == 0 {
			harms = append(harms, harm{rule: "hard-ttl-lost", id: id})
		}
	}
	for _, h := range w.breaches(p) {
		old, now := before.effective(h.id), w.effective(h.id)
		worse := map[string]bool{"max-hard-ttl": now.unread() > old.unread(), "min-ttl": now.read() < old.read(), "token-required": len(old.tokens) > 0}
		if !before.has(h.id) || worse[h.rule] {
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
				harms = append(harms, harm{rule: "max-hard-ttl", id: id, ttl: e.unread()})
			}
			if e.read() < r.minTTL {
				harms = append(harms, harm{rule: "min-ttl", id: id, ttl: e.read()})
			}
			if r.token && len(e.tokens) == 0 {
				harms = append(harms, harm{rule: "token-required", id: id})
			}
		}
	}
	return harms
}
