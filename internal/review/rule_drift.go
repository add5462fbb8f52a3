package review

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "changed", Severity: Warning, Argument: argumentSettings,
	Doc: Doc{
		Meaning: "A declared setting has another value on the node.",
		Example: "Someone turns a component's `topic_auto_creation` on with the node's own CLI.",
		Fix:     "Apply the configuration of the state that the finding names. To keep the change, edit the configuration first.",
	},
}, DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	for _, p := range c.objects {
		var settings []SettingChange
		for _, change := range p.changes() {
			settings = append(settings, SettingChange{Name: change.Setting, Before: change.From, After: change.To})
		}
		// In a cluster, the state may have been applied to another node, which has its own times of creation.
		declared, created := p.Value.CreatedAt, c.found.Objects[p.path].CreatedAt.Truncate(time.Second)
		if len(c.info.Peers) == 0 && !declared.IsZero() && !created.IsZero() && !created.Equal(declared) {
			settings = append(settings, SettingChange{
				Name: settingCreatedAt, Before: andyx.Text(declared.Format(time.RFC3339)), After: andyx.Text(andyx.FormatInstant(created)),
			})
		}
		if settings == nil {
			continue
		}
		f := Finding{Settings: conceal(settings, Update, []andyx.Setting{andyx.SettingDescription}), lasting: true} // a state does not say if it is sensitive
		var reach string
		if p.path.Kind().IsLevel() && len(p.changes().Except([]andyx.Setting{andyx.SettingDescription})) > 0 {
			effects, err := p.effects()
			if err != nil {
				return nil, err
			}
			f.Topics, reach = topicsReached(effects)
		}
		if reach != "" {
			reach = "It affects these topics:" + reach
		}
		f.write(fmt.Sprintf("%s %s", p.path, c.differs()), "These settings differ:"+listSettings(f.Settings), reach,
			c.repair(p)+" To keep the change, edit the configuration first.")
		findings = append(findings, f.about(p.Resource, p.path))
	}
	return findings, nil
}))

const settingCreatedAt andyx.Setting = "created_at"

func listSettings(settings []SettingChange) (lines string) {
	for _, s := range settings {
		switch {
		case s.Sensitive:
			lines += fmt.Sprintf("\n  %s differs", s.Name)
		case s.Name == settingCreatedAt:
			lines += "\n  created_at differs, so it was removed and created again"
		default:
			lines += fmt.Sprintf("\n  %s: %s in the state, %s on the node", s.Name, s.Before, s.After)
		}
	}
	return lines
}

var _ = register(Rule{
	Name: "missing", Severity: Danger,
	Doc: Doc{
		Meaning: "A declared object is not on the node, or a declared token is revoked or expired. A previous token that `keep_previous` left valid counts only if it is revoked before it expires.",
		Example: "The node was restored from a backup that is older than a topic.",
		Fix:     "Apply the configuration of the state that the finding names. If a token has a fixed `expires_at`, set a later date first.",
	},
}, DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	for _, p := range c.objects {
		if !c.has(p.path) {
			f := newFinding(fmt.Sprintf("%s is missing", p.path), "A state holds it, and the node does not. "+c.reapply(p.Resource)+" That creates it again, empty.")
			f.withContents = true
			findings = append(findings, f.about(p.Resource, p.path))
		}
	}
	for _, declared := range c.tokens {
		id := declared.Value.previous()
		if previous, listed := c.held[id]; listed && !previous.Active && !previous.Expired(c.Now()) {
			findings = append(findings, c.withTopicsBehind(tokenFinding(declared.Resource, id, "was revoked before it expired", "A rotation left this previous token "+
				"valid, and the node now refuses a client that still has it. No apply brings it back. Deploy the current token to every client, "+
				"and then accept this finding.")))
		}
		var state string
		switch token, listed := c.held[declared.Value.TokenID]; {
		case !listed:
			state = "is not on the node"
		case token.Expired(c.Now()):
			state = "has expired"
		case !token.Active:
			state = "was revoked"
		default:
			continue
		}
		findings = append(findings, c.withTopicsBehind(tokenFinding(declared.Resource, declared.Value.TokenID, state, "The node refuses a client that connects with it. "+
			c.reapply(declared.Resource)+" That issues a new token, which its clients then need. A fixed expires_at must be in the future for that.")))
	}
	return findings, nil
}))

var _ = register(Rule{
	Name: "damaged", Severity: Error,
	Doc: Doc{
		Meaning: "The node lists the object twice, or has lost its settings. A node with a damaged topic does not start again.",
		Example: "Two machines applied at the same moment.",
		Fix:     "Do not restart the node before you have followed [the repair](node-limits.md#repairing-a-damaged-topic).",
	},
}, DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	for p, err := range c.found.Damaged {
		findings = append(findings, newFinding(fmt.Sprintf("%s is damaged", p), andyx.Sentence(err.Error())+".", andyx.DamageRepair).about(c.managed[p], p))
	}
	return findings, nil
}))
