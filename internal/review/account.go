package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/inheritance"
)

// Planned is one line in the account of what the plans do.
type Planned struct {
	finding.Resource
	Action string // add, change, replace, rotate, destroy, import, move or forget
	Kind   string
	// Path is the object, or a token's scope. It is zero while that is not known.
	Path     andyx.Path
	ID       string // empty for a token without a key
	Settings []finding.SettingChange
	Applies  string // what it comes to, for a person
}

var actionWords = [...]string{Create: "add", Update: "change", Replace: "replace", Delete: "destroy"}

// needAccount is for the account, and for the list of topics.
func needAccount(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.passesDown() {
			n.inheritors = append(n.inheritors, c.target)
		}
		if (c.destroys() || c.creates()) && c.Kind == andyx.Topic {
			n.lineages = append(n.lineages, c.From, c.To)
		} else if (c.destroys() || c.creates()) && c.Kind.IsLevel() {
			n.lineages = append(n.lineages, c.To)
		}
	}
	return n
}

// account says what each change does, whether or not it does harm.
func (p *pass) account(plans []*Plan) []Planned {
	all := stateChanges(plans)
	inherited := group.Memoize(p.describeInherited) // a thousand new topics share a component
	for _, c := range p.objects {
		if c.Action == NoOp {
			continue
		}
		line := Planned{Resource: c.Resource, Action: actionWords[c.Action], Kind: c.Kind.String(), Path: c.object(), ID: c.object().ID(), Settings: c.settingChanges()}
		switch level := c.To.Level(); {
		case c.Action == Delete:
		case c.UnknownID != "":
			line.Applies = fmt.Sprintf("its %s is not known until apply", c.UnknownID)
		case c.Action == Update || c.Kind.IsLeaf():
			line.Applies = p.describeUpdate(c, line.Settings)
		default:
			line.Applies = inherited(level)
		}
		if c.Action == Replace && c.creates() {
			line.Applies = fmt.Sprintf("in place of %q; %s", c.From.ID(), line.Applies)
		}
		all = append(all, line)
	}
	for _, c := range p.tokens {
		if c.Action != NoOp {
			all = append(all, c.planned(p.limits, p.now))
		}
	}
	slices.SortStableFunc(all, func(a, b Planned) int { return a.Path.Compare(b.Path) })
	return all
}

func (c *Change) settingChanges() (changes []finding.SettingChange) {
	if c.Action == Delete {
		return nil
	}
	before := c.Prior
	if c.Action == Create {
		before = andyx.Defaults(c.Kind)
	}
	for _, change := range andyx.Diff(c.Kind, before, c.Patch.Apply(before)) {
		changes = append(changes, finding.SettingChange{Name: change.Setting, Before: change.From, After: change.To})
	}
	for _, argument := range c.Unknown {
		changes = append(changes, finding.SettingChange{Name: argument, Unknown: true})
	}
	if c.ProtectedBefore != c.ProtectedAfter {
		changes = append(changes, finding.SettingChange{Name: "deletion_protection", Before: andyx.Flag(c.ProtectedBefore), After: andyx.Flag(c.ProtectedAfter)})
	}
	return conceal(changes, c.Action, c.Sensitive)
}

func conceal(changes []finding.SettingChange, action Action, sensitive []andyx.Setting) []finding.SettingChange {
	for i, c := range changes {
		if c.Name.Among(sensitive) {
			changes[i] = finding.SettingChange{Name: c.Name, Sensitive: true}
		} else if action == Create {
			changes[i].Before = nil
		}
	}
	return changes
}

func describeSetting(c finding.SettingChange) string {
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

func (p *pass) describeUpdate(c *Change, changes []finding.SettingChange) string {
	var parts []string
	for _, change := range changes {
		parts = append(parts, describeSetting(change))
	}
	text := cmp.Or(strings.Join(parts, ", "), "no setting on the node")
	if !c.passesDown() || len(c.changes()) == 0 {
		return text
	}
	topics := 0
	for _, in := range inheritance.Reached(p.inheritors(c.target), c.level) {
		topics += len(in.Topics)
	}
	if !p.offline {
		text += ", for " + andyx.Count(topics, "topic") + andyx.Plural(len(changes), "", " in all")
	}
	if c.before.Retention.IsSet() && !c.after.Retention.IsSet() {
		text += "; it then has: " + p.describeInherited(c.target)
	}
	return text
}

// describeInherited says what applies to a level once all the plans are applied.
func (p *pass) describeInherited(level andyx.Path) string {
	after := p.lineage(level).After()
	chain := after.Chain()
	retention, access := finding.Retention.Describe(chain), finding.Access.Describe(chain)
	switch source := p.declaredBy[chain.Retention().Source]; {
	case finding.Retention.IsUnknown(after):
		retention = "retention not known"
	case source != nil && slices.ContainsFunc(source.Sensitive, func(s andyx.Setting) bool { return s.Among(finding.Retention.Settings()) }):
		retention = fmt.Sprintf("a sensitive retention, from %q", source.To.ID())
	}
	switch {
	case finding.Access.IsUnknown(after):
		access = "authorization not known"
	case chain[0].Active && len(chain.RequiredTokens()) > 0:
		access = "needs " + access
	}
	return retention + "; " + access
}
