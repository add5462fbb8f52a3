package review

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "cannot-change", Severity: Error,
	Doc: Doc{
		Meaning: "The node's version cannot make the change, or the change would harm the node.",
		Example: "A subscription's `type` changes on v3.0.x, or a new topic is named `tokens`.",
		Fix:     "Give the object a new name, or set the argument to the node's value.",
	},
}, GateCheck(func(_ context.Context, in *objectInput) ([]Finding, error) {
	if !in.writes() || in.Action == Delete {
		return nil, nil
	}
	findings := perChange(in.limits.Drops(in.Kind, in.Patch.Apply(andyx.Defaults(in.Kind))), func(c andyx.Change) (string, string) {
		return fmt.Sprintf("%s = %s cannot work on Andy X %s", c.Setting, c.To, in.version), fmt.Sprintf("That node accepts "+
			"the setting and ignores it, so it would stay %s. Remove the argument. To keep unknown clients out, turn "+
			"authorization_enabled on instead.", c.From)
	})
	if in.To.IsTokensTopic() && (in.created || in.Action == Replace && in.To == in.From && !in.limits.KeepsDeleted) {
		findings = append(findings, Finding{Setting: "name", Summary: "Invalid name", Detail: andyx.Sentence(in.To.ValidateNew().Error()) + "."})
	}
	if !known(in.To) || in.created || in.creates() && !in.adopts() {
		return findings, nil
	}
	return append(findings, perChange(in.fixedChanges(), func(c andyx.Change) (string, string) {
		values := fmt.Sprintf("The node has %s, and the configuration sets %s.", c.From, c.To)
		if c.Setting == andyx.SettingDescription {
			values = "The node's description differs from the configuration's."
		}
		return fmt.Sprintf("%s of %s cannot change on Andy X %s", c.Setting, in.To, in.version), fmt.Sprintf("%s That node "+
			"cannot update it, and never frees the name of a deleted %s, so a replacement would not help. Give the %[2]s a "+
			"new name, or set the argument to the node's value.", values, in.Kind)
	})...), nil
}))

func (in *objectInput) fixedChanges() andyx.Changes {
	return in.changes().Among(in.limits.Fixed[in.Kind])
}

var _ = register(Rule{
	Name: "needs-restart", Severity: Warning,
	Doc: Doc{
		Meaning: "The node stores the change at once, but clients see it only after the node restarts.",
		Example: "`topic_auto_creation` changes on v3.0.x.",
		Fix:     "Restart the node after the apply.",
	},
}, ChangeCheck(func(_ context.Context, in *objectInput) ([]Finding, error) {
	changes := in.changes().Among(in.limits.NeedsRestart)
	if in.created { // a create carries the other settings, but a tenant is deactivated afterwards
		changes = changes.Among([]andyx.Setting{andyx.SettingActive})
	}
	return perChange(changes, func(c andyx.Change) (string, string) {
		return fmt.Sprintf("%s of %s reaches clients only after a restart", c.Setting, in.subject()), fmt.Sprintf("It goes from "+
			"%s to %s. Andy X %s stores that at once, but treats clients as if it were %[1]s until the node restarts.", c.From, c.To, in.version)
	}), nil
}))

var _ = register(Rule{
	Name: "no-effect", Severity: Warning,
	Doc: Doc{
		Meaning: "The node stores the flag and does not act on it.",
		Example: "`encryption_enabled = true` on v3.0.x.",
		Fix:     "Do not rely on the flag.",
	},
}, ChangeCheck(func(_ context.Context, in *objectInput) ([]Finding, error) {
	turnedOn := slices.DeleteFunc(in.changes().Among(in.limits.Inert), func(c andyx.Change) bool { return c.To != andyx.Flag(true) })
	return perChange(turnedOn, func(c andyx.Change) (string, string) {
		return fmt.Sprintf("%s of %s has no effect", c.Setting, in.subject()), fmt.Sprintf("It goes from %s to %s. Andy X %s "+
			"stores this flag and does not act on it, so do not rely on it.", c.From, c.To, in.version)
	}), nil
}))
