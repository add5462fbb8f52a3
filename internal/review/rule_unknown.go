package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var unknownUntilApply = register(Rule{
	Name: "unknown-until-apply", Severity: Warning, Modes: Plan | Review,
	Doc: Doc{
		Meaning: "What topics inherit depends on a value that the plan does not have, or on a read that failed. With a policy, a failed read is an error if it prevents the check of a rule that could fail.",
		Example: "`hard_ttl` comes from a resource that the same plan creates.",
		Fix:     "First apply what the value depends on, with `-target`. After a failed read, plan again.",
	},
	check: func(_ context.Context, in *input) (findings []Finding, _ error) {
		if in.Action == Create && in.Token == nil && in.Kind.IsLevel() && in.Policy != nil && len(in.Policy.requires) > 0 &&
			(in.UnknownID != "" || !in.exists && in.touchesUnknown()) {
			findings = newFinding(fmt.Sprintf("The policy cannot be checked for a new %s until apply", in.Kind), "Its id, retention or "+
				"authorization is not known in the plan. The apply checks the policy's require blocks, and may stop there.")
		}
		var offline string
		if in.Unread != nil {
			offline = "It may also depend on a level that no plan holds, which an offline review cannot see."
		}
		for a, name := range []string{Retention: "retention", Access: "authorization"} {
			f, err := in.inherited(Aspect(a), func(e Effect) bool {
				return len(e.Topics) > 0 && (e.unknown[a] || Aspect(a) == Access && slices.Contains(in.Unknown, andyx.SettingActive))
			})
			if err != nil {
				return nil, err
			}
			if f == nil && in.Unread != nil && in.exists && in.Kind.IsLevel() && in.touches(aspectSettings[Aspect(a)]...) {
				findings = append(findings, newFinding(fmt.Sprintf("The %s of %s changes, and not all of its topics are known", name, in.To),
					"An offline review cannot see the topics that no plan holds. Review this change against the node before you approve it.")...)
			}
			if f != nil {
				more, _ := f.withText(fmt.Sprintf("The %s of the topics in %s is not known until apply", name, in.To), "It depends on a "+
					"value that the plan does not have. To review it, first apply what that value depends on, with -target.", offline)
				findings = append(findings, more...)
			}
		}
		return findings, nil
	},
})

func (c *Change) touchesUnknown() bool {
	return slices.Contains(c.Unknown, andyx.SettingRetention) || slices.Contains(c.Unknown, andyx.SettingAuthorization)
}

// readFailure is the finding for a read that failed. Its summary has no id, so that the CLI folds a thousand into one.
func readFailure(c *Change, unchecked []*Rule, err error) []Finding {
	names := make([]string, len(unchecked))
	for i, rule := range unchecked {
		names[i] = rule.Name
	}
	return []Finding{{
		Summary: "These rules could not be checked: " + strings.Join(names, ", "),
		Detail:  fmt.Sprintf("A read failed, so the change to %s may do something that this plan does not show.", c.path()),
		Err:     err, Unchecked: unchecked,
	}}
}
