package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
)

// reviewer tells the reader of a plan what a change does on this node. It only reads.
// The CLI folds warnings that share a summary, so each summary holds the object's id.
type reviewer struct {
	*run
	diags   *diag.Diagnostics
	version andyx.Version
	limits  andyx.Limits
}

// review reports false when there is nothing to go on: the node is not known yet, or something has failed.
func (r *run) review(ctx context.Context, p andyx.Path, diags *diag.Diagnostics) (reviewer, bool) {
	if r.client == nil || diags.HasError() {
		return reviewer{}, false
	}
	version, err := r.client.Version(ctx)
	if err != nil {
		diags.Append(failure("plan a change to", p, err))
	}
	return reviewer{r, diags, version, version.Limits()}, err == nil
}

func (v reviewer) refuseDropped(kind andyx.Kind, s andyx.Settings) {
	for _, change := range v.limits.Drops(kind, s) {
		v.diags.AddAttributeError(attributePath(change.Setting),
			fmt.Sprintf("%s = %s cannot work on Andy X %s", change.Setting, change.To, v.version),
			fmt.Sprintf("That node would accept the setting and ignore it, so it would stay %s. Remove the argument. To "+
				"keep unknown clients out, turn authorization_enabled on instead.", change.From))
	}
}

// refuseFixed reports whether it refused.
func (v reviewer) refuseFixed(p andyx.Path, changes andyx.Changes) bool {
	fixed := changes.Among(v.limits.Fixed[p.Kind()])
	for _, change := range fixed {
		values := fmt.Sprintf("The node holds %s, and the configuration asks for %s.", change.From, change.To)
		if change.Setting == andyx.SettingDescription {
			values = "The node's description differs from the configuration's."
		}
		v.diags.AddAttributeError(outermost(attributePath(change.Setting)),
			fmt.Sprintf("%s of %s cannot change on Andy X %s", change.Setting, p, v.version),
			fmt.Sprintf("%s That node cannot update it, and never frees the name of a deleted %s, so replacing would not "+
				"help. Give the %[2]s a new name, or set the argument to the node's value.", values, p.Kind()))
	}
	return len(fixed) > 0
}

func (v reviewer) update(ctx context.Context, before andyx.Object, after plannedObject) {
	p := before.Path
	v.planned.Store(p, after)
	changes := andyx.Diff(p.Kind(), before.Settings, after.Settings)
	if v.refuseFixed(p, changes) {
		return
	}
	v.warnRestart(p, changes)
	v.warnInert(p, changes)
	if p.Kind().IsLevel() {
		v.inheritance(v.diags).change(ctx, before, after)
	}
}

func (v reviewer) warnRestart(p andyx.Path, changes andyx.Changes) {
	for _, change := range changes.Among(v.limits.NeedsRestart) {
		v.diags.AddAttributeWarning(attributePath(change.Setting),
			fmt.Sprintf("%s of %s reaches clients only after a restart", change.Setting, p),
			fmt.Sprintf("It goes from %s to %s. Andy X %s stores that at once, but treats clients as if it were %[1]s "+
				"until the node restarts.", change.From, change.To, v.version))
	}
}

func (v reviewer) warnInert(p andyx.Path, changes andyx.Changes) {
	for _, change := range changes.Among(v.limits.Inert) {
		if change.To == andyx.Flag(true) {
			v.diags.AddAttributeWarning(attributePath(change.Setting),
				fmt.Sprintf("%s of %s has no effect", change.Setting, p),
				fmt.Sprintf("It goes from %s to %s. Andy X %s stores this flag and does not act on it, so do not rely on it.",
					change.From, change.To, v.version))
		}
	}
}
