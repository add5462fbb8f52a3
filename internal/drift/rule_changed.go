package drift

import (
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/prose"
	"terraform-provider-andyx/internal/tfstate"
)

// Changed is the rule changed.
var Changed = &finding.Rule{
	Name: "changed", Severity: finding.Warning, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "A declared setting has another value on the node. A level that no state holds is compared with the defaults, if it is `default` or `public`, or lies above a declared object.",
		Example: "Someone turns a component's `topic_auto_creation` on with the node's own CLI.",
		Fix:     "Apply the configuration of the state that the finding names. To keep the change, edit the configuration first.",
	},
}

func findChanged(p *pass) (findings []finding.Finding) {
	for _, o := range p.objects {
		settings := p.changedSettings(o)
		if len(settings) == 0 {
			continue
		}
		dangers := p.dangersOf(o)
		if o.source == defaults { // a block for the danger says how much it accepts, so it is all that such a level needs
			for _, danger := range dangers {
				settings = slices.DeleteFunc(settings, func(s finding.SettingChange) bool { return s.Name.Among(danger.Aspect.Settings()) })
			}
		}
		if len(settings) == 0 {
			continue
		}
		topics, reach := p.reach(o)
		advice := p.repair(o)
		if o.source == resource {
			advice += " To keep the change, edit the configuration first."
		}
		recreated := settings[len(settings)-1].Name == andyx.SettingCreatedAt
		if recreated && len(settings) == 1 {
			advice = "What it held is lost, its messages too, and no apply brings that back. The next apply records the new time."
		}
		f := finding.About(o.subject(), fmt.Sprintf("%s %s", o.path, p.differs(o)))
		f.Settings, f.Topics = settings, append(f.Topics, topics...)
		f.Detail = prose.List("These settings differ:", f.SettingLines()...).And(reach).Then(advice)
		f.Lasting = len(dangers) == 0 && !recreated // a block that never expires would silence an incident
		for _, s := range settings {
			f.Harms = append(f.Harms, harm.Harm{Setting: s.Name})
		}
		if o.touches(finding.Retention) {
			f.Recorded = finding.RecordedIn(p.found, o.path)
		}
		findings = append(findings, f)
	}
	return findings
}

func (p *pass) changedSettings(o object) (settings []finding.SettingChange) {
	for _, change := range o.changes() {
		if change.Setting == andyx.SettingDescription { // a state does not say if it is sensitive
			settings = append(settings, finding.SettingChange{Name: change.Setting, Sensitive: true})
		} else {
			settings = append(settings, finding.SettingChange{Name: change.Setting, Before: change.From, After: change.To})
		}
	}
	// Another node has its own times of creation.
	declared, created := o.declared.CreatedAt, p.found.Objects[o.path].CreatedAt.Truncate(time.Second)
	if p.others != tfstate.IncludeOthers && !declared.IsZero() && !created.IsZero() && !created.Equal(declared) {
		settings = append(settings, finding.SettingChange{
			Name: andyx.SettingCreatedAt, Before: andyx.Text(declared.Format(time.RFC3339)), After: andyx.Text(andyx.FormatInstant(created)),
		})
	}
	return settings
}

// reach finds the topics for which a level's difference alters anything.
func (p *pass) reach(o object) (topics []andyx.Path, text prose.Text) {
	if !o.path.Kind().IsLevel() || len(o.changes().Except([]andyx.Setting{andyx.SettingDescription})) == 0 {
		return nil, nil
	}
	level := o.level()
	var lines []string
	for _, in := range inheritance.Reached(p.inheritors(level), level.Changes[0]) {
		topics = append(topics, in.Topics...)
		lines = append(lines, fmt.Sprintf("%s: %s", in.Path(), andyx.Count(len(in.Topics), "topic")))
	}
	return topics, prose.List("It affects these topics:", lines...)
}
