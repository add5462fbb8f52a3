package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
)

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

func (v inheritanceReviewer) change(ctx context.Context, before andyx.Object, after plannedObject) {
	p := before.Path
	retention := before.Retention != after.Retention || after.lacks(andyx.SettingRetention)
	authorization := before.Authorization != after.Authorization || after.lacks(andyx.SettingAuthorization)
	// A level that does not change can still come to escape a hard TTL that an ancestor gains.
	mayEscape := after.Retention.IsSet() && !after.Retention.Hard.Set && v.planned.above(p, isChanged)
	if !retention && !authorization && !mayEscape {
		return
	}
	now, then, ok := v.chains(ctx, before, after.Settings)
	if !ok {
		return
	}
	// The outcome is unknown if the level's own value is, or if it falls back on an unknown one above.
	undecided := func(setting andyx.Setting, fallsBack bool) bool {
		return after.lacks(setting) || fallsBack && v.planned.above(p, func(o plannedObject) bool { return o.lacks(setting) })
	}
	_, escapedBefore := now.Escaped()
	switch {
	case retention && undecided(andyx.SettingRetention, !after.Retention.IsSet()):
		v.warnUnknown(ctx, p, andyx.SettingRetention, hasRetention, fmt.Sprintf("Its effective retention is now %s.", now.Retention()))
	case retention:
		if after.Retention.IsSet() || !escapedBefore {
			v.warnEscape(now, then)
		}
		v.warnSooner(ctx, now, then)
	case mayEscape && !escapedBefore:
		v.warnEscape(now, then)
	}
	switch {
	case authorization && undecided(andyx.SettingAuthorization, !after.Authorization):
		v.warnUnknown(ctx, p, andyx.SettingAuthorization, shieldsNone, fmt.Sprintf("The tokens required at this level are now %s.", tokenList(now)))
	case authorization:
		v.warnAuthorization(ctx, now, then)
	}
}

// A lower level shields its topics from a change above by one of these.
func hasRetention(lower andyx.Object) bool     { return lower.Retention.IsSet() }
func hasAuthorization(lower andyx.Object) bool { return lower.Authorization }
func shieldsNone(andyx.Object) bool            { return false }

func (v inheritanceReviewer) warnUnknown(ctx context.Context, p andyx.Path, setting andyx.Setting, shields func(andyx.Object) bool, present string) {
	v.warnTopics(ctx, p, setting, shields, fmt.Sprintf("The effective %s of %s is not known until apply", setting, p),
		present+" This plan cannot say what it will become. To review that, first apply what it depends on, with -target.", "")
}

func (v inheritanceReviewer) warnSooner(ctx context.Context, now, then andyx.Chain) {
	if p := then[len(then)-1].Path; then.Retention().DeletesSoonerThan(now.Retention().Retention) {
		v.warnTopics(ctx, p, andyx.SettingRetention, hasRetention, fmt.Sprintf("Messages in %s will be deleted sooner", p),
			retentionChange(now, then)+" The node's next sweep deletes what is older, for good.",
			"To spare one of them, give it a retention of its own in an earlier apply.")
	}
}

// move says what an object inherits differently in its new place.
func (v inheritanceReviewer) move(ctx context.Context, from, to andyx.Path) string {
	if from.Parent() == to.Parent() {
		return ""
	}
	now, _, fromErr := v.ancestors(ctx, from)
	_, then, toErr := v.ancestors(ctx, to)
	if fromErr != nil || toErr != nil {
		return "What it inherits there could not be read."
	}
	if now.Retention().Retention == then.Retention().Retention && len(now.RequiredTokens()) == len(then.RequiredTokens()) {
		return ""
	}
	return fmt.Sprintf("The retention that it inherits goes from %s to %s, and the tokens required above it from %s to %s.",
		now.Retention(), then.Retention(), tokenList(now), tokenList(then))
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
	remedy := fmt.Sprintf("set hard_ttl = %q here", above.Hard)
	if own := then[len(then)-1].Retention.Soft; own.Set && above.Hard.ShorterThan(own) {
		remedy += ", and shorten soft_ttl to no more than that"
	}
	v.diags.AddAttributeWarning(attributePath(andyx.SettingRetention),
		fmt.Sprintf("%s escapes the hard TTL above it", sentence(then[len(then)-1].Path.String())),
		fmt.Sprintf("%s Levels are never merged, so the hard TTL of %s on %s will not apply here, and a message that a "+
			"subscription does not consume is kept for ever. To keep that limit, %s.",
			effect, above.Hard, above.Source, remedy))
}

func (v inheritanceReviewer) warnAuthorization(ctx context.Context, now, then andyx.Chain) {
	level := then[len(then)-1]
	effect := fmt.Sprintf("The tokens required at this level go from %s to %s.", tokenList(now), tokenList(then))
	switch {
	case level.Authorization:
		v.warnTopics(ctx, level.Path, andyx.SettingAuthorization, shieldsNone,
			fmt.Sprintf("Clients of %s will need one more token", level.Path),
			effect+" A client without a token of this "+level.Path.Kind().String()+" will be refused, so hand one out first.", "")
	case len(then.RequiredTokens()) == 0:
		v.warnTopics(ctx, level.Path, andyx.SettingAuthorization, hasAuthorization,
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

func quotedIDs(paths []andyx.Path) string { return andyx.QuoteAll(ids(paths)) }
