package promise

// editKinds is what the generator is meant to do to a resource. One resource can have several.
var editKinds = map[string]func(*resource) bool{
	"create an object":         func(r *resource) bool { return r.kind != token && r.before == nil },
	"destroy a level":          func(r *resource) bool { return r.kind < topic && r.after == nil },
	"destroy a topic":          func(r *resource) bool { return r.kind == topic && r.after == nil },
	"destroy a client":         func(r *resource) bool { return isClient(r.kind) && r.after == nil },
	"replace an object":        func(r *resource) bool { return r.kind != token && r.replace },
	"taint an object":          func(r *resource) bool { return r.standing == tainted },
	"import an object":         func(r *resource) bool { return r.standing == imported },
	"create over a taken name": func(r *resource) bool { return r.standing == taken },
	"create in a literal id":   func(r *resource) bool { return r.before == nil && r.literal },
	"leave a name unknown":     func(r *resource) bool { return r.after != nil && r.after.unknown == "name" },
	"leave a setting unknown":  func(r *resource) bool { return r.after != nil && r.after.unknown != "" && r.after.unknown != "name" },

	"rename an object":       edited(func(old, now *block) bool { return old.name != now.name }),
	"protect an object":      edited(func(_, now *block) bool { return now.protected }),
	"add a TTL":              editedTTL(func(old, now int) bool { return old == 0 && now > 0 }),
	"remove a TTL":           editedTTL(func(old, now int) bool { return old > 0 && now == 0 }),
	"shorten a TTL":          editedTTL(func(old, now int) bool { return 0 < now && now < old }),
	"lengthen a TTL":         editedTTL(func(old, now int) bool { return 0 < old && old < now }),
	"turn authorization on":  edited(func(old, now *block) bool { return !old.auth && now.auth }),
	"turn authorization off": edited(func(old, now *block) bool { return old.auth && !now.auth }),
	"activate a tenant":      edited(func(old, now *block) bool { return old.inactive && !now.inactive }),
	"deactivate a tenant":    edited(func(old, now *block) bool { return !old.inactive && now.inactive }),
	"change another setting": edited(func(old, now *block) bool { return old.variant != now.variant }),

	"add a token":                   func(r *resource) bool { return r.kind == token && r.before == nil },
	"destroy a token":               func(r *resource) bool { return r.kind == token && r.after == nil },
	"replace a token":               func(r *resource) bool { return r.kind == token && r.replace },
	"renew a dead token":            func(r *resource) bool { return r.after != nil && (r.condition == expired || r.condition == revoked) },
	"rotate a token that is due":    func(r *resource) bool { return r.after != nil && r.after.scheduled && r.condition == due },
	"change a token's grant":        edited(func(old, now *block) bool { return old.grant != now.grant }),
	"rotate a token by its trigger": edited(func(old, now *block) bool { return old.trigger != now.trigger }),
	"create a token's successor first": func(r *resource) bool {
		return r.createsFirst && r.before != nil && r.after != nil && (r.replace || r.before.grant != r.after.grant)
	},
}

func edited(is func(old, now *block) bool) func(*resource) bool {
	return func(r *resource) bool { return r.before != nil && r.after != nil && is(r.before, r.after) }
}

func editedTTL(is func(old, now int) bool) func(*resource) bool {
	return edited(func(old, now *block) bool { return is(old.soft, now.soft) || is(old.hard, now.hard) })
}
