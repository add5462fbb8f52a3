package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

var aspectSettings = map[Aspect][]andyx.Setting{
	Retention: {andyx.SettingRetention},
	Access:    {andyx.SettingAuthorization, andyx.SettingActive},
}

// inherited starts a finding from the effects that match, if this change touches the aspect. It returns nil if none does.
func (in *input) inherited(a Aspect, match func(Effect) bool) (*Finding, error) {
	if !known(in.To) || !in.Kind.IsLevel() || !in.touches(aspectSettings[a]...) {
		return nil, nil
	}
	f, err := in.collect(a, match)
	if f != nil && in.Mode == Drift {
		f.Detail = fmt.Sprintf("This %s was changed outside Terraform. %s", in.Kind, in.reapply())
	}
	return f, err
}

// collect keeps one matching effect for each level: the one that deletes soonest.
func (in *input) collect(a Aspect, match func(Effect) bool) (*Finding, error) {
	effects, err := in.effects()
	f := &Finding{Aspect: a, Setting: aspectSettings[a][0]}
	for _, e := range effects {
		switch last := len(f.Effects) - 1; {
		case err != nil || !match(e):
		case last < 0 || f.Effects[last].Path != e.Path:
			f.Effects, f.Topics = append(f.Effects, e), append(f.Topics, e.Topics...)
		case deletesSooner(f.Effects[last].After, e.After):
			f.Effects[last] = e
		}
	}
	if f.Effects == nil {
		return nil, err
	}
	seen := map[andyx.Path]bool{}
	for _, e := range f.Effects {
		seen[e.Path] = true
	}
	for _, e := range effects {
		if seen[e.Path] || len(e.Topics) == 0 {
			continue
		}
		seen[e.Path], f.unaffected = true, append(f.unaffected, e.Path)
		own := e.After.Retention()
		if a == Retention && own.Source.Kind() > in.Kind && !slices.Contains(f.Overrides, own) {
			f.Overrides = append(f.Overrides, own)
		}
	}
	return f, nil
}

// worsensTopics matches the components whose existing topics this change makes worse off.
func worsensTopics(a Aspect, test worseFunc) func(Effect) bool {
	return func(e Effect) bool { return len(e.Topics) > 0 && e.worsens(a, test) }
}

// withText completes a finding, and returns it as a rule's result.
func (f *Finding) withText(summary string, detail ...string) ([]Finding, error) {
	for _, e := range f.Effects {
		for _, other := range e.others {
			text := fmt.Sprintf("This takes into account another plan's change to %s.", other.where())
			if other.touches(aspectSettings[f.Aspect]...) && !slices.Contains(detail, text) {
				detail = append(detail, text)
			}
		}
	}
	f.Summary, f.Detail = andyx.Sentence(summary), andyx.Paragraphs(append(detail, f.Detail)...)
	return []Finding{*f}, nil
}

func (f *Finding) anyEffect(match func(Effect) bool) bool {
	return slices.ContainsFunc(f.Effects, match)
}

// orderAdvice says that another change which would undo the harm comes too late. A provider cannot see whether
// there is one, so it always says so, unless this plan takes an override away.
func (in *input) orderAdvice(f *Finding, test worseFunc, remedy string) string {
	if in.Mode != Plan {
		if !f.anyEffect(func(e Effect) bool { return !test(e.Before, in.chainAfter(e.Before)) }) {
			return ""
		}
		return "Another planned change would undo this for some of these topics. But it can be applied after this one, and a " +
			"retention sweep can run, or a client can connect, between the two. Use two applies, with that change first."
	}
	if in.Kind == andyx.Component || f.anyEffect(func(e Effect) bool { return test(e.Before[in.Kind:], e.After[in.Kind:]) }) {
		return ""
	}
	return "Terraform applies this " + in.Kind.String() + " before the levels below it, so an override in the same plan " +
		"comes too late. To keep a lower level unaffected, " + remedy + " in an earlier apply."
}

// will picks the words for a planned change, or for one that has happened.
func (in *input) will(planned, happened string) string {
	if in.Mode == Drift {
		return happened
	}
	return planned
}
