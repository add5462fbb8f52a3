package finding

import (
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/prose"
)

// Finding is one thing that a rule has seen.
type Finding struct {
	Rule     *Rule
	Severity Severity // the rule's, unless its code sets another
	Subject
	// Setting is the argument to point at, if there is one.
	Setting andyx.Setting
	Summary string // one line
	Detail  prose.Text
	// Lasting says that it is about how the node is, and not about a change.
	Lasting bool
	// RevertsDrift says that all of its harms undo a change made outside Terraform.
	RevertsDrift bool

	// Topics is the existing topics that it affects. Findings can share this slice, and Clients and Harms, so none is ever changed.
	Topics []andyx.Path
	// Clients is the producers and subscriptions that it cuts off. Those that are left without a token come first.
	Clients []Client
	// Harms says how bad it is. One without a scope is done to each of Topics. A finding with Effects has its harms there.
	Harms []harm.Harm
	// Effects says what each affected level inherits, of one Aspect.
	Effects []Effect
	Aspect  Aspect
	// Unaffected is what lies below the subject and could take the harm, but does not.
	Unaffected []Effect
	// Contents is the components in an undeclared object, with what applies to them.
	Contents []Effect
	// Settings is those that differ between a state and the node.
	Settings []SettingChange
	// Recorded is when the node stored the retention that the finding is about, if it says.
	Recorded Recorded
}

// Client is a producer or subscription, with the levels that need a token and have none for it.
type Client struct {
	Path          andyx.Path
	MissingTokens []andyx.Path
	// Deleted says that it is marked as deleted, is not connected, and is in no plan or state that was given.
	Deleted bool
}

// Recorded is when a node last stored a TTL of a level.
type Recorded struct {
	Level andyx.Path
	At    time.Time
}

// RecordedIn looks a level up. The result is zero if the level has no retention.
func RecordedIn(found *andyx.Snapshot, level andyx.Path) Recorded {
	if at := found.RetentionRecordedAt(level); !at.IsZero() {
		return Recorded{level, at}
	}
	return Recorded{}
}

// Resource is where an object is declared, and on which node. A provider is told no address and no file.
type Resource struct {
	Address, File string
	Fingerprint   andyx.Fingerprint // empty if the input does not say
	// Origin tells two resources of one object apart where there is no address: it marks the run that created or imported this one.
	Origin string
}

// Where names the resource for a reader of several files.
func (r Resource) Where() string { return fmt.Sprintf("%q in %q", r.Address, r.File) }

// IsElsewhere reports whether the resource is known to be on another node.
func (r Resource) IsElsewhere(here andyx.Fingerprint) bool {
	return r.Fingerprint != "" && r.Fingerprint != here
}

// Subject is the object or token that causes a finding.
type Subject struct {
	Resource
	Kind string // the name of an andyx.Kind, or andyx.TokenKind
	// Path is the object, or a token's scope. It is zero while that is not known.
	Path     andyx.Path
	TokenKey string // empty for a token that is not issued yet
}

// Object is the subject for an object.
func Object(r Resource, p andyx.Path) Subject {
	return Subject{Resource: r, Kind: p.Kind().String(), Path: p}
}

// TokenOf is the subject for a token.
func TokenOf(r Resource, id andyx.TokenID) Subject {
	return Subject{Resource: r, Kind: andyx.TokenKind, Path: id.Scope, TokenKey: id.Key}
}

// ID is the subject's id. It is empty while that is not known.
func (s Subject) ID() string {
	if s.TokenKey != "" {
		return andyx.TokenID{Scope: s.Path, Key: s.TokenKey}.ID()
	}
	return s.Path.ID()
}

// New makes a finding. The detail is paragraphs, of which the empty ones are left out.
func New(subject Subject, summary string, detail ...string) Finding {
	f := Finding{Subject: subject}
	f.Describe(summary, detail...)
	return f
}

// Describe sets the text, as New does.
func (f *Finding) Describe(summary string, detail ...string) {
	f.Summary, f.Detail = andyx.Sentence(summary), prose.New(detail...)
}

// With is the finding with more detail.
func (f Finding) With(more ...prose.Text) Finding {
	f.Detail = f.Detail.And(more...)
	return f
}

// Concerning is the finding with a harm for each of these arguments, so that a block accepts no other.
func (f Finding) Concerning(settings ...andyx.Setting) Finding {
	scoped := f.Harms
	if scoped == nil {
		scoped = []harm.Harm{{}}
	}
	f.Harms = nil
	for _, h := range scoped {
		for _, setting := range group.Distinct(settings) {
			h.Setting = setting
			f.Harms = append(f.Harms, h)
		}
	}
	return f
}

// About makes a finding about an object. If that is a topic, the finding affects it.
func About(subject Subject, summary string, detail ...string) Finding {
	f := New(subject, summary, detail...)
	if subject.Path.Kind() == andyx.Topic {
		f.Topics = []andyx.Path{subject.Path}
	}
	return f
}

// Likeness is equal for findings that differ only in what they are about, so that one explanation serves them all.
type Likeness struct {
	rule        *Rule
	severity    Severity
	aspect      Aspect
	recorded    Recorded
	explanation string
}

// Likeness leaves out the subject and all that it affects.
func (f *Finding) Likeness() Likeness {
	return Likeness{f.Rule, f.Severity, f.Aspect, f.Recorded, f.Detail.String()}
}

// ScopedHarms is what accept blocks must cover: each harm on each affected topic, or else on the subject.
// The harms on one scope are next to each other.
func (f *Finding) ScopedHarms() (scoped []harm.Harm) {
	add := func(scopes []andyx.Path, harms []harm.Harm) {
		for _, scope := range scopes {
			for _, h := range harms {
				h.Rule, h.Scope, h.RevertsDrift = f.Rule.Name, scope, h.RevertsDrift || f.RevertsDrift
				scoped = append(scoped, h)
			}
		}
	}
	for _, e := range f.Effects {
		add(e.Scopes(), e.Harms)
	}
	if len(f.Effects) > 0 {
		return scoped
	}
	if len(f.Harms) > 0 && f.Harms[0].Scope.IsObject() {
		for _, h := range f.Harms {
			add([]andyx.Path{h.Scope}, []harm.Harm{h})
		}
		return scoped
	}
	scopes, harms := f.Topics, f.Harms
	if len(scopes) == 0 || f.TokenKey != "" { // a token is not in its topics, and they can have other owners
		scopes = slices.Concat([]andyx.Path{f.Path}, scopes)
	}
	if len(harms) == 0 {
		harms = []harm.Harm{{}}
	}
	add(scopes, harms)
	return scoped
}

// SettingChange is one argument before and after. A nil Value is none, or one that is unknown or hidden.
type SettingChange struct {
	Name               andyx.Setting
	Before, After      andyx.Value
	Unknown, Sensitive bool
}

// Topic is what one topic inherits before and after. A chain is nil for a topic that does not exist then.
type Topic struct {
	Path andyx.Path
	Resource
	Before, After andyx.Chain
	// AfterUnknown says that After holds today's value for something that is not known until apply.
	AfterUnknown bool
}

// SettingLines has a line for each of Settings.
func (f *Finding) SettingLines() (lines []string) {
	expected := "in the state"
	if f.Resource == (Resource{}) {
		expected = "by default"
	}
	for _, s := range f.Settings {
		switch {
		case s.Sensitive:
			lines = append(lines, fmt.Sprintf("%s differs", s.Name))
		case s.Name == andyx.SettingCreatedAt:
			lines = append(lines, "created_at differs, so it was removed and created again")
		default:
			lines = append(lines, fmt.Sprintf("%s: %s %s, %s on the node", s.Name, s.Before, expected, s.After))
		}
	}
	return lines
}
