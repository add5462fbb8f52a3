package andyx

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Change is one setting going from one value to another.
type Change struct {
	Setting  Setting
	From, To Value
}

// String never quotes a description: the user may have marked it as sensitive, which a provider cannot see.
func (c Change) String() string {
	if c.Setting == SettingDescription {
		return string(c.Setting)
	}
	return fmt.Sprintf("%s from %s to %s", c.Setting, c.From, c.To)
}

// Changes is the difference between two Settings.
type Changes []Change

// Diff lists what differs between two objects of one kind. Equivalent descriptions do not differ.
func Diff(kind Kind, from, to Settings) Changes {
	if from == to {
		return nil
	}
	var changes Changes
	for _, setting := range kind.Settings() {
		a, b := from.Get(setting), to.Get(setting)
		if a != b && (setting != SettingDescription || NormalizeJSON(from.Description) != NormalizeJSON(to.Description)) {
			changes = append(changes, Change{setting, a, b})
		}
	}
	return changes
}

// Apply returns s with each change's new value.
func (c Changes) Apply(s Settings) Settings {
	for _, change := range c {
		s.Set(change.Setting, change.To)
	}
	return s
}

// Settings lists the settings that change.
func (c Changes) Settings() []Setting {
	settings := make([]Setting, len(c))
	for i, change := range c {
		settings[i] = change.Setting
	}
	return settings
}

// Among keeps the changes to these settings, or to what is nested in them.
func (c Changes) Among(settings []Setting) Changes {
	return slices.DeleteFunc(slices.Clone(c), func(change Change) bool { return !change.Setting.Among(settings) })
}

// Except drops the changes that Among would keep.
func (c Changes) Except(settings []Setting) Changes {
	return slices.DeleteFunc(slices.Clone(c), func(change Change) bool { return change.Setting.Among(settings) })
}

func (c Changes) String() string {
	parts := make([]string, len(c))
	for i, change := range c {
		parts[i] = change.String()
	}
	return strings.Join(parts, ", ")
}

// Merge lays a planned update over what the node holds now. Only the settings that differ between prior and
// planned change. conflicts lists those that hold neither value by now, each as it went from prior to current.
func Merge(kind Kind, prior, planned, current Settings) (merged Settings, conflicts Changes) {
	pending := Diff(kind, current, planned).Among(Diff(kind, prior, planned).Settings())
	merged, contested := pending.Apply(current), pending.Settings()
	// Each TTL was fine alone. But together they may not fit, or leave the level to inherit a retention that nobody reviewed.
	if r := merged.Retention; r != planned.Retention && r != current.Retention && (r.Validate() != nil || !r.IsSet()) {
		contested = append(contested, SettingRetention)
	}
	return merged, Diff(kind, prior, current).Among(contested)
}

// Patch is the settings that a configuration gives a known value. The others keep theirs.
type Patch map[Setting]Value

// NewPatch collects the settings of one kind. lookUp gives a nil Value for one that is null or unknown. A TTL that is
// null is known to be none, unless the other is unknown. unknown lists the arguments with an unknown part.
func NewPatch(kind Kind, lookUp func(Setting) (value Value, isUnknown bool)) (patch Patch, unknown []Setting) {
	patch = Patch{}
	for _, setting := range kind.Settings() {
		argument, _ := setting.Split()
		switch value, isUnknown := lookUp(setting); {
		case isUnknown:
			unknown = append(unknown, argument)
		case value != nil:
			patch[setting] = value
		case argument == SettingRetention:
			patch[setting] = OptionalTTL{}
		}
	}
	if slices.Contains(unknown, SettingRetention) {
		maps.DeleteFunc(patch, func(_ Setting, value Value) bool { return value == OptionalTTL{} })
	}
	return patch, slices.Compact(unknown)
}

// Apply returns base with the patch's values. It keeps base's description if the patch's is equivalent.
func (p Patch) Apply(base Settings) Settings {
	patched := base
	for setting, value := range p {
		patched.Set(setting, value)
	}
	if NormalizeJSON(patched.Description) == NormalizeJSON(base.Description) {
		patched.Description = base.Description
	}
	return patched
}
