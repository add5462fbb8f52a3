package review

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

var cannotChange = &finding.Rule{
	Name: "cannot-change", Severity: finding.Error,
	Doc: finding.Doc{
		Meaning: "The node's version cannot make the change, or the change would harm the node.",
		Example: "A subscription's `type` changes on v3.0.x, or a new topic is named `tokens`.",
		Fix:     "Give the object a new name, or set the argument to the node's value.",
	},
}

func findCannotChange(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		if c.Action == Delete {
			continue
		}
		for _, dropped := range p.limits.Drops(c.Kind, c.Patch.Apply(andyx.Defaults(c.Kind))) {
			findings = append(findings, aboutSetting(c, dropped.Setting, fmt.Sprintf("%s = %s cannot work on Andy X %s", dropped.Setting, dropped.To, p.version),
				fmt.Sprintf("That node accepts the setting and ignores it, so it would stay %s. Remove the argument. To make clients bring a token, turn "+
					"authorization_enabled on instead.", dropped.From)))
		}
		if c.To.IsTokensTopic() && (c.isNew || c.replacesInPlace() && !p.limits.KeepsDeleted) {
			findings = append(findings, aboutSetting(c, "name", "Invalid name", andyx.Sentence(c.To.ValidateNew().Error())+"."))
		}
		if !c.To.IsObject() || c.isNew || c.NameIsTaken() {
			continue
		}
		for _, fixed := range p.fixedChanges(c) {
			findings = append(findings, p.aboutFixed(c, fixed))
		}
	}
	return findings
}

func (p *pass) fixedChanges(c *Change) andyx.Changes {
	return c.changes().Among(p.limits.Fixed[c.Kind])
}

func (p *pass) aboutFixed(c *Change, fixed andyx.Change) finding.Finding {
	values := fmt.Sprintf("The node has %s, and the configuration sets %s.", fixed.From, fixed.To)
	if fixed.Setting == andyx.SettingDescription {
		values = "The node's description differs from the configuration's."
	}
	return aboutSetting(c, fixed.Setting, fmt.Sprintf("%s of %s cannot change on Andy X %s", fixed.Setting, c.To, p.version), fmt.Sprintf("%s That node "+
		"cannot update it, and never frees the name of a deleted %s, so a replacement would not help. Give the %[2]s a "+
		"new name, or set the argument to the node's value.", values, c.Kind))
}

var needsRestart = &finding.Rule{
	Name: "needs-restart", Severity: finding.Warning, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "The node stores the change at once, but clients see it only after the node restarts.",
		Example: "`topic_auto_creation` changes on v3.0.x.",
		Fix:     "Restart the node after the apply.",
	},
}

func findNeedsRestart(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		for _, change := range c.changes().Among(p.limits.NeedsRestart) {
			if c.isNew && change.Setting != andyx.SettingActive { // a create carries the other settings, but a tenant is deactivated afterwards
				continue
			}
			findings = append(findings, aboutSetting(c, change.Setting, fmt.Sprintf("%s of %s reaches clients only after a restart", change.Setting, c.object()),
				fmt.Sprintf("It goes from %s to %s. Andy X %s stores that at once, but treats clients as if it were %[1]s until the node restarts.", change.From, change.To, p.version)))
		}
	}
	return findings
}

var noEffect = &finding.Rule{
	Name: "no-effect", Severity: finding.Warning, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "The node stores the flag and does not act on it.",
		Example: "`encryption_enabled = true` on v3.0.x.",
		Fix:     "Do not rely on the flag.",
	},
}

func findNoEffect(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		for _, change := range c.changes().Among(p.limits.Inert) {
			if change.To == andyx.Flag(true) {
				findings = append(findings, aboutSetting(c, change.Setting, fmt.Sprintf("%s of %s has no effect", change.Setting, c.object()),
					fmt.Sprintf("It goes from %s to %s. Andy X %s stores this flag and does not act on it, so do not rely on it.", change.From, change.To, p.version)))
			}
		}
	}
	return findings
}

func aboutSetting(c *Change, setting andyx.Setting, summary, detail string) finding.Finding {
	return finding.Finding{Subject: c.subject(), Setting: setting, Summary: summary, Detail: prose.New(detail)}.Concerning(setting) // an argument's name keeps its letter case
}
