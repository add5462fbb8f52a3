package review

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "changed", Severity: Warning,
	Doc: Doc{
		Meaning: "A declared setting has another value on the node.",
		Example: "Someone turns a component's `topic_auto_creation` on with the node's own CLI.",
		Fix:     "Apply the configuration of the state that the finding names. To keep the change, edit the configuration first.",
	},
}, DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	for _, p := range c.objects {
		var lines []string
		for _, change := range p.changes() {
			if change.Setting == andyx.SettingDescription { // it may be sensitive
				lines = append(lines, "  description differs")
			} else {
				lines = append(lines, fmt.Sprintf("  %s: %s in the state, %s on the node", change.Setting, change.From, change.To))
			}
		}
		// In a cluster, the state may have been applied to another node, which has its own times of creation.
		declared, created := p.Value.CreatedAt, c.found.Objects[p.path].CreatedAt.Truncate(time.Second)
		if len(c.info.Peers) == 0 && !declared.IsZero() && !created.IsZero() && !created.Equal(declared) {
			lines = append(lines, "  created_at differs, so it was removed and created again")
		}
		if lines == nil {
			continue
		}
		topics, reach, err := p.topicsReached()
		if err != nil {
			return nil, err
		}
		f := newFinding(fmt.Sprintf("%s %s", p.path, c.differs()), "These settings differ:\n"+strings.Join(lines, "\n"),
			reach, c.reapply(p.Resource)+" To keep the change, edit the configuration first.")
		f.Topics = topics
		findings = append(findings, f.about(p.Resource, p.path))
	}
	return findings, nil
}))

// topicsReached finds the topics for which a change to a level changes anything, for better or worse.
func (p *pair) topicsReached() (topics []andyx.Path, text string, err error) {
	if !p.path.Kind().IsLevel() || len(p.changes().Except([]andyx.Setting{andyx.SettingDescription})) == 0 {
		return nil, "", nil
	}
	effects, err := p.effects()
	for _, e := range effects {
		old, next := e.without.Effective(), e.After.Effective()
		old.Retention.Overridden, next.Retention.Overridden = nil, nil
		if len(e.Topics) > 0 && !reflect.DeepEqual(old, next) {
			topics, text = append(topics, e.Topics...), text+fmt.Sprintf("\n  %s: %s", e.Path, andyx.Count(len(e.Topics), "topic"))
		}
	}
	if text != "" {
		text = "It affects these topics:" + text
	}
	return topics, text, err
}

var _ = register(Rule{
	Name: "missing", Severity: Danger,
	Doc: Doc{
		Meaning: "A declared object is not on the node, or a declared token is revoked or expired.",
		Example: "The node was restored from a backup that is older than a topic.",
		Fix:     "Apply the configuration of the state that the finding names. If a token has a fixed `expires_at`, set a later date first.",
	},
}, DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	for _, p := range c.objects {
		if !c.has(p.path) {
			findings = append(findings, newFinding(fmt.Sprintf("%s is missing", p.path),
				"A state holds it, and the node does not. "+c.reapply(p.Resource)+" That creates it again, empty.").about(p.Resource, p.path))
		}
	}
	for _, declared := range c.tokens {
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
		findings = append(findings, tokenFinding(declared.Resource, declared.Value.TokenID, state, "The node refuses a client that connects with it. "+
			c.reapply(declared.Resource)+" That issues a new token, which its clients then need. A fixed expires_at must be in the future for that."))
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
