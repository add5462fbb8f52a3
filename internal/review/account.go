package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// Planned is one line in the account of what the plans do.
type Planned struct {
	Resource
	Action string // add, change, replace, rotate or destroy
	Kind   string
	// Path is the object, or a token's scope. It is zero while that is not known.
	Path     andyx.Path
	ID       string // empty for a token without a key
	Settings []SettingChange
	Applies  string // what it comes to, for a person
}

// SettingChange is one argument before and after. A nil Value is none, or one that is unknown or hidden.
type SettingChange struct {
	Name               andyx.Setting
	Before, After      andyx.Value
	Unknown, Sensitive bool
}

var actionWords = [...]string{Create: "add", Update: "change", Replace: "replace", Delete: "destroy"}

// account says what each change does, whether or not it does harm.
func (in *planInput) account(ctx context.Context) (all []Planned, _ error) {
	inherited := map[andyx.Path]string{} // a thousand new topics share a component
	for _, s := range in.steps {
		if s.Action == NoOp {
			continue
		}
		p := Planned{Resource: s.Resource, Action: actionWords[s.Action], Kind: s.Kind.String(), Path: s.subject(), ID: s.subject().ID(), Settings: s.settingChanges()}
		level := s.To
		if !s.Kind.IsLevel() {
			level = level.Parent()
		}
		var err error
		switch {
		case s.Action == Delete:
		case s.UnknownID != "":
			p.Applies = fmt.Sprintf("its %s is not known until apply", s.UnknownID)
		case s.Action == Update || s.Kind.IsLeaf():
			p.Applies, err = in.describeUpdate(ctx, s, p.Settings)
		default:
			if inherited[level] == "" {
				inherited[level], err = in.describeInherited(ctx, level)
			}
			p.Applies = inherited[level]
		}
		if err != nil {
			return nil, err
		}
		if s.Action == Replace && s.creates() {
			p.Applies = fmt.Sprintf("in place of %q; %s", s.From.ID(), p.Applies)
		}
		all = append(all, p)
	}
	for _, c := range in.tokens.changes {
		if c.Action == NoOp {
			continue
		}
		version, err := in.node.Version(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, c.planned(version.Limits(), in.Now()))
	}
	slices.SortStableFunc(all, func(a, b Planned) int { return a.Path.Compare(b.Path) })
	return all, nil
}

func (s step) settingChanges() (changes []SettingChange) {
	if s.Action == Delete {
		return nil
	}
	before := s.Prior
	if s.Action == Create {
		before = andyx.Defaults(s.Kind)
	}
	for _, c := range andyx.Diff(s.Kind, before, s.Patch.Apply(before)) {
		changes = append(changes, SettingChange{Name: c.Setting, Before: c.From, After: c.To})
	}
	for _, argument := range s.Unknown {
		changes = append(changes, SettingChange{Name: argument, Unknown: true})
	}
	if s.Protected != s.Block.Protects {
		changes = append(changes, SettingChange{Name: "deletion_protection", Before: andyx.Flag(s.Protected), After: andyx.Flag(s.Block.Protects)})
	}
	return conceal(changes, s.Action, s.Block.Sensitive)
}

func conceal(changes []SettingChange, action Action, sensitive []andyx.Setting) []SettingChange {
	for i, c := range changes {
		if c.Name.Among(sensitive) {
			changes[i] = SettingChange{Name: c.Name, Sensitive: true}
		} else if action == Create {
			changes[i].Before = nil
		}
	}
	return changes
}

func (c SettingChange) String() string {
	name := strings.NewReplacer("retention.soft_ttl", "soft TTL", "retention.hard_ttl", "hard TTL").Replace(string(c.Name))
	switch {
	case c.Unknown:
		return name + " not known until apply"
	case c.Sensitive:
		return name + " (sensitive)"
	case c.Name == andyx.SettingDescription:
		return name
	case c.Before == nil:
		return fmt.Sprintf("%s %s", name, c.After)
	}
	return fmt.Sprintf("%s %s → %s", name, c.Before, c.After)
}

func (in *planInput) describeUpdate(ctx context.Context, s step, changes []SettingChange) (string, error) {
	var parts []string
	for _, c := range changes {
		parts = append(parts, c.String())
	}
	text := cmp.Or(strings.Join(parts, ", "), "no setting on the node")
	if !s.Kind.IsLevel() || len(s.changes().Except([]andyx.Setting{andyx.SettingDescription})) == 0 {
		return text, nil
	}
	effects, err := in.impactOf(ctx, s.delta, func(*delta) order { return earlier }).effects()
	topics, _ := topicsReached(effects)
	text += ", for " + andyx.Count(len(topics), "topic") + andyx.Plural(len(changes), "", " in all")
	if err != nil || s.after.Retention.IsSet() || !s.before.Retention.IsSet() {
		return text, err
	}
	inherited, err := in.describeInherited(ctx, s.To)
	return text + "; it then has: " + inherited, err
}

// topicsReached finds the topics for which a change to a level changes anything, for better or worse.
func topicsReached(effects []Effect) (topics []andyx.Path, lines string) {
	for _, e := range effects {
		old, next := e.without.Effective(), e.After.Effective()
		old.Retention.Overridden, next.Retention.Overridden = nil, nil
		if len(e.Topics) > 0 && !reflect.DeepEqual(old, next) {
			topics, lines = append(topics, e.Topics...), lines+fmt.Sprintf("\n  %s: %s", e.Path, andyx.Count(len(e.Topics), "topic"))
		}
	}
	return topics, lines
}

// describeInherited says what applies to a level once all the plans are applied.
func (in *planInput) describeInherited(ctx context.Context, level andyx.Path) (string, error) {
	before, err := in.chainBefore(ctx, level)
	if err != nil {
		return "", err
	}
	var e Effect
	for _, o := range in.chainAfter(before) {
		var unknown []andyx.Setting
		if d, changed := in.deltas.Load(o.Path); changed {
			unknown = d.unknown
		}
		e = in.step(e, o, o, unknown)
	}
	retention, access := e.DescribeAfter(Retention), e.DescribeAfter(Access)
	source, _ := in.owners.Load(e.After.Retention().Source)
	switch {
	case e.unknown[Retention]:
		retention = "retention not known"
	case source != nil && slices.ContainsFunc(source.Block.Sensitive, func(s andyx.Setting) bool { return s.Among(Retention.settings()) }):
		retention = fmt.Sprintf("a sensitive retention, from %q", source.To.ID())
	}
	switch {
	case e.unknown[Access]:
		access = "authorization not known"
	case e.After[0].Active && len(e.After.RequiredTokens()) > 0:
		access = "needs " + access
	}
	return retention + "; " + access, nil
}

func (c *TokenChange) planned(limits andyx.Limits, now time.Time) Planned {
	p := Planned{Resource: c.Resource, Action: actionWords[c.Action], Kind: andyx.TokenKind, Path: c.scope(), Settings: c.settingChanges()}
	if c.Action != Create {
		p.ID = c.Prior.ID()
	}
	switch {
	case c.Action == Update:
		p.Applies = "no setting on the node"
	case c.Action != Create && c.Prior.Expired(now) && (c.Rotation || c.Action == Delete):
		p.Applies = "the old one has expired"
	case c.Action == Delete:
		p.Applies = "it is revoked"
	case c.Rotation && c.revokes():
		p.Applies = "the previous one is revoked at once"
	case c.Rotation:
		p.Applies = "the previous one works until " + c.Prior.ExpiresAt.Format(time.DateOnly)
		if c.Prior.PreviousKey != "" {
			p.Applies += "; the one before it is revoked if it is still valid"
		}
	default:
		p.Applies = c.describeNew(limits, now)
	}
	if c.Rotation {
		p.Action = "rotate"
	}
	return p
}

func (c *TokenChange) describeNew(limits andyx.Limits, now time.Time) string {
	purpose, until := c.Planned.Purpose(), "until "+now.Add(c.life(now)).UTC().Format(time.DateOnly)
	if len(c.Planned.Roles) == 0 || slices.Contains(c.Sensitive, "roles") {
		purpose = "roles not shown"
	}
	if c.life(now) == 0 || slices.Contains(c.Sensitive, "valid_for") || slices.Contains(c.Sensitive, "expires_at") {
		until = "expiry not shown"
	}
	if limits.IgnoresTokenOwner && known(c.Planned.Scope) {
		until += ". On this node it opens every " + c.Planned.Scope.Kind().String()
	}
	return purpose + ", " + until
}

func (c *TokenChange) settingChanges() (changes []SettingChange) {
	if c.Action == Delete {
		return nil
	}
	before, after := c.Prior.arguments(), c.Planned.arguments()
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] != after[name] || slices.Contains(c.Forcing, string(name)) {
			changes = append(changes, SettingChange{Name: name, Before: before[name], After: after[name], Unknown: slices.Contains(c.Unknown, name)})
		}
	}
	return conceal(changes, c.Action, c.Sensitive)
}

func (t Token) arguments() map[andyx.Setting]andyx.Value {
	text := func(text string, set bool) andyx.Value {
		if !set || text == "" {
			return nil
		}
		return andyx.Text(text)
	}
	return map[andyx.Setting]andyx.Value{
		"scope_id": text(t.Scope.ID(), true), "description": text(t.Description, true), "issued_for": text(t.IssuedFor, true),
		"roles":      text(andyx.Grant{Roles: t.Roles}.Purpose(), len(t.Roles) > 0),
		"valid_for":  text(t.ValidFor.String(), t.ValidFor != 0),
		"expires_at": text(t.ExpiresAt.Format(time.RFC3339), !t.ExpiresAt.IsZero()),
	}
}
