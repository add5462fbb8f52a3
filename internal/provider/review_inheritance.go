package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// topicsShown is how many of the affected topics a warning names.
const topicsShown = 5

// inheritanceReviewer says what a change to one level does to the topics below it.
type inheritanceReviewer struct {
	*run
	diags *diag.Diagnostics
}

func (r *run) inheritance(diags *diag.Diagnostics) inheritanceReviewer {
	return inheritanceReviewer{r, diags}
}

// chains ends both chains with the level itself. If they cannot be read it warns, and the plan goes on.
func (v inheritanceReviewer) chains(ctx context.Context, before andyx.Object, after andyx.Settings) (now, then andyx.Chain, ok bool) {
	now, then, err := v.ancestors(ctx, before.Path)
	if err != nil {
		v.diags.AddWarning(fmt.Sprintf("What %s inherits could not be checked", before.Path),
			explain(err, "Its retention or authorization may change in a way that this plan does not warn of."))
	}
	return append(now, before), append(then, andyx.Object{Path: before.Path, Settings: after}), err == nil
}

func (v inheritanceReviewer) newLevel(ctx context.Context, level andyx.Object) {
	if level.Retention.Hard.Set {
		return
	}
	if now, then, ok := v.chains(ctx, andyx.Object{Path: level.Path}, level.Settings); ok {
		v.warnEscape(now, then)
	}
}

func (v inheritanceReviewer) change(ctx context.Context, before andyx.Object, after andyx.Settings) {
	retention, authorization := before.Retention != after.Retention, before.Authorization != after.Authorization
	// A level that does not change can still come to escape a hard TTL that an ancestor gains.
	mayEscape := after.Retention.IsSet() && !after.Retention.Hard.Set && v.planned.above(before.Path, isChanged)
	if !retention && !authorization && !mayEscape {
		return
	}
	now, then, ok := v.chains(ctx, before, after)
	if !ok {
		return
	}
	if _, escapedBefore := now.Escaped(); retention || !escapedBefore {
		v.warnEscape(now, then)
	}
	if retention && then.Retention().DeletesSoonerThan(now.Retention().Retention) {
		v.warnTopics(ctx, before.Path, andyx.SettingRetention, func(lower andyx.Object) bool { return lower.Retention.IsSet() },
			fmt.Sprintf("Messages in %s will be deleted sooner", before.Path),
			retentionChange(now, then)+" The node's next sweep deletes what is older, for good.",
			"To spare one of them, give it a retention of its own in an earlier apply.")
	}
	if authorization {
		v.warnAuthorization(ctx, now, then)
	}
}

func retentionChange(now, then andyx.Chain) string {
	return fmt.Sprintf("Its effective retention goes from %s to %s.", now.Retention(), then.Retention())
}

func (v inheritanceReviewer) warnEscape(now, then andyx.Chain) {
	above, escapes := then.Escaped()
	if !escapes {
		return
	}
	effect := retentionChange(now, then)
	if now.Retention() == then.Retention() {
		effect = fmt.Sprintf("Its effective retention stays %s.", then.Retention())
	}
	v.diags.AddAttributeWarning(attributePath(andyx.SettingRetention),
		fmt.Sprintf("%s escapes the hard TTL above it", sentence(then[len(then)-1].Path.String())),
		fmt.Sprintf("%s Levels are never merged, so the hard TTL of %s on %s will not apply here, and a message that a "+
			"subscription does not consume is kept for ever. To keep that limit, add hard_ttl = %q.",
			effect, above.Hard, above.Source, above.Hard))
}

func (v inheritanceReviewer) warnAuthorization(ctx context.Context, now, then andyx.Chain) {
	level := then[len(then)-1]
	effect := fmt.Sprintf("The tokens required at this level go from %s to %s.", tokenList(now), tokenList(then))
	switch {
	case level.Authorization:
		v.warnTopics(ctx, level.Path, andyx.SettingAuthorization, func(andyx.Object) bool { return false },
			fmt.Sprintf("Clients of %s will need one more token", level.Path),
			effect+" A client without a token of this "+level.Path.Kind().String()+" will be refused, so hand one out first.", "")
	case len(then.RequiredTokens()) == 0:
		v.warnTopics(ctx, level.Path, andyx.SettingAuthorization, func(lower andyx.Object) bool { return lower.Authorization },
			fmt.Sprintf("Topics in %s will be open to any client", level.Path), effect,
			"To keep one of them closed, turn its own authorization on in an earlier apply.")
	}
}

func tokenList(chain andyx.Chain) string {
	if levels := chain.RequiredTokens(); len(levels) > 0 {
		return fmt.Sprintf("[%s]", quotedIDs(levels))
	}
	return "none"
}

func quotedIDs(paths []andyx.Path) string {
	quoted := make([]string, len(paths))
	for i, p := range paths {
		quoted[i] = andyx.Quote(p.ID())
	}
	return strings.Join(quoted, ", ")
}

// warnTopics warns if the change reaches any existing topic, or if that cannot be told.
func (v inheritanceReviewer) warnTopics(ctx context.Context, level andyx.Path, setting andyx.Setting,
	shields func(lower andyx.Object) bool, summary, effect, advice string,
) {
	topics, err := v.topicsReached(ctx, level, shields)
	var reach, order string
	switch {
	case err != nil:
		reach = paragraphs("The topics that this affects could not be listed, so take it to affect them all.", explain(err))
	case len(topics) == 0:
		return
	default:
		reach = fmt.Sprintf("This affects %s: %s", andyx.Count(len(topics), "existing topic"), quotedIDs(topics[:min(len(topics), topicsShown)]))
		if len(topics) > topicsShown {
			reach += fmt.Sprintf(" and %d more", len(topics)-topicsShown)
		}
		reach += "."
	}
	if level.Kind() != andyx.Component && advice != "" {
		order = fmt.Sprintf("That describes the levels below as they stand now, because Terraform plans and applies this "+
			"%s before them: an override in the same plan comes too late. %s", level.Kind(), advice)
	}
	v.diags.AddAttributeWarning(attributePath(setting), summary, paragraphs(effect, reach, order))
}

// topicsReached lists the topics below a level that no level in between shields from it.
func (v inheritanceReviewer) topicsReached(ctx context.Context, level andyx.Path, shields func(andyx.Object) bool) ([]andyx.Path, error) {
	survey, err := v.client.Walk(ctx, client.Walk{
		Scope: level, List: []andyx.Kind{andyx.Topic}, Read: andyx.Kinds[level.Kind():andyx.Component],
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(survey.Of(andyx.Topic), func(topic andyx.Path) bool {
		// A damaged level has no settings, and so shields nothing.
		return slices.ContainsFunc(topic.Lineage(), func(lower andyx.Path) bool { return shields(survey.Objects[lower]) })
	}), nil
}
