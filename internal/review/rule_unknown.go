package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var unknownUntilApply = register(Rule{
	Name: "unknown-until-apply", Severity: Warning,
	Doc: Doc{
		Meaning: "What topics inherit depends on a value that the plan does not have, or on a read that failed. With a policy, a failed read is an error if it prevents the check of a rule that could fail.",
		Example: "`hard_ttl` comes from a resource that the same plan creates.",
		Fix:     "First apply what the value depends on, with `-target`. After a failed read, plan again.",
	},
}, ChangeCheck(findUnknownRequirement), ChangeCheck(findUnknownEffects), TokenCheck(findUnknownLife))

func findUnknownLife(_ context.Context, in *tokenInput) ([]Finding, error) {
	limit, life := in.Policy.tokenLimit(in.Planned.Scope).maxTokenLife, in.life(in.Now())
	if !in.issues() || !limit.Set || life != 0 && (known(in.Planned.Scope) || life <= limit.TTL.Duration()) {
		return nil, nil
	}
	f := newFinding("The policy cannot be checked for a new token until apply", "Its scope or its expiry is not known in the plan. "+
		"The apply checks max_token_life, and may stop there.")
	f.newToken = true
	return one(f)
}

// failsWithoutTopics reports whether the policy can stop a change to an aspect that affects no existing topic.
func (p *Policy) failsWithoutTopics(a Aspect) bool {
	return len(p.requires) > 0 || a == Retention && p.FailOn.Includes(hardTTLLost)
}

// findUnknownRequirement says that the apply may stop at a level, where findUnknownEffects has no topic to say it of.
func findUnknownRequirement(_ context.Context, in *objectInput) ([]Finding, error) {
	if !in.Kind.IsLevel() {
		return nil, nil
	}
	if in.UnknownID != "" && in.adopts() {
		return one(newFinding(fmt.Sprintf("It is not known until apply which %s this resource adopts", in.Kind), "With adopt_existing, "+
			"it takes over one that has the same id, and overwrites its retention and authorization. To review that, first apply "+
			"what the id depends on, with -target."))
	}
	for a, setting := range []andyx.Setting{Retention: andyx.SettingRetention, Access: andyx.SettingAuthorization} {
		if !in.Policy.failsWithoutTopics(Aspect(a)) || in.UnknownID == "" && !slices.Contains(in.Unknown, setting) {
			continue
		}
		subject := "a new " + in.Kind.String()
		if in.UnknownID == "" && !in.created {
			effects, err := in.effects()
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(effects, func(e Effect) bool { return len(e.Topics) > 0 && e.unknown[a] }) {
				continue
			}
			subject = in.path.String()
		}
		checked := "the policy's require blocks"
		if len(in.Policy.requires) == 0 {
			checked = hardTTLLost.Name
		}
		return one(newFinding(fmt.Sprintf("The policy cannot be checked for %s until apply", subject), "Its id, retention or "+
			"authorization is not known in the plan. The apply checks "+checked+", and may stop there."))
	}
	return nil, nil
}

func findUnknownEffects(_ context.Context, in *objectInput) (findings []Finding, _ error) {
	for a, name := range []string{Retention: "retention", Access: "authorization"} {
		aspect := Aspect(a)
		if !in.touches(aspect) {
			continue
		}
		effects, err := in.effects()
		if err != nil {
			return nil, err
		}
		found := collect(in.path, aspect, effects, deletesSooner, func(e Effect) bool {
			return len(e.Topics) > 0 && (e.unknown[aspect] || aspect == Access && slices.Contains(in.Unknown, andyx.SettingActive))
		})
		var offline string
		if in.offline {
			offline = "It may also depend on a level that no plan holds, which an offline review cannot see."
		}
		if found != nil {
			found[0].write(fmt.Sprintf("The %s of the topics in %s is not known until apply", name, in.path), "It depends on a "+
				"value that the plan does not have. To review it, first apply what that value depends on, with -target.", offline)
			findings = append(findings, found...)
		} else if in.offline && !in.created {
			findings = append(findings, newFinding(fmt.Sprintf("The %s of %s changes, and not all of its topics are known", name, in.path),
				"An offline review cannot see the topics that no plan holds. Review this change against the node before you approve it."))
		}
	}
	return findings, nil
}

// readFailure is the finding for a read that failed. Its summary has no id, so that the CLI folds a thousand into one.
func readFailure(changed andyx.Path, unchecked []*Rule, err error) Finding {
	names := make([]string, len(unchecked))
	for i, rule := range unchecked {
		names[i] = rule.Name
	}
	return Finding{
		Rule: unknownUntilApply, Severity: unknownUntilApply.Severity,
		Summary: "These rules could not be checked: " + strings.Join(names, ", "),
		Detail:  fmt.Sprintf("A read failed, so the change to %s may do something that this plan does not show.", changed),
		Err:     err, Unchecked: unchecked,
	}
}
