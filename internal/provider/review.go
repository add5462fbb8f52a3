package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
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
		v.diags.AddAttributeError(outermost(attributePath(change.Setting)),
			fmt.Sprintf("%s of %s cannot change on Andy X %s", change.Setting, p, v.version),
			fmt.Sprintf("The node holds %s, and the configuration asks for %s. That node cannot update it, and never frees "+
				"the name of a deleted %s, so replacing would not help. Give the %[3]s a new name, or set the argument to %[1]s.",
				change.From, change.To, p.Kind()))
	}
	return len(fixed) > 0
}

func (v reviewer) update(ctx context.Context, before andyx.Object, after andyx.Settings) {
	p := before.Path
	v.planned.set(p, plannedObject{Settings: after})
	changes := andyx.Diff(p.Kind(), before.Settings, after)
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

// create reports whether the name is taken.
func (v reviewer) create(ctx context.Context, p andyx.Path, configure client.Configure) (taken bool) {
	// An apply plans each resource again. By then, what it has deleted is its own to take back.
	if p.Kind() == andyx.Node || v.client.JustDeleted(p) {
		return false
	}
	existing, err := andyx.Object{}, client.ErrMissing
	if !v.planned.above(p, isNew) && !v.planned.above(p, isEmptied) {
		existing, err = v.client.Get(ctx, p)
	}
	switch {
	case errors.Is(err, client.ErrMissing):
		defaults := andyx.Defaults(p.Kind())
		after := configure.Over(defaults)
		v.planned.set(p, plannedObject{Settings: after, isNew: true})
		changes := andyx.Diff(p.Kind(), defaults, after)
		// A create carries the other settings, but a tenant is deactivated afterwards.
		v.warnRestart(p, changes.Among([]andyx.Setting{andyx.SettingActive}))
		v.warnInert(p, changes)
		if after.Retention.IsSet() {
			v.inheritance(v.diags).newLevel(ctx, andyx.Object{Path: p, Settings: after})
		}
	case err != nil:
		v.diags.Append(failure("plan to create", p, err))
	default:
		v.taken(ctx, existing, configure.Over(existing.Settings))
	}
	return err == nil
}

// taken is worded to stay true for a tainted resource, which a plan cannot tell from a new one.
func (v reviewer) taken(ctx context.Context, existing andyx.Object, after andyx.Settings) {
	p := existing.Path
	ifTainted := "If this resource is tainted, the object is its own: the apply deletes it first, and then "
	if v.limits.KeepsDeleted {
		ifTainted += "takes it back with all that it holds."
	} else {
		ifTainted += "makes it anew. " + loss(p.Kind())
	}
	if !v.client.Adopts() {
		v.planned.set(p, plannedObject{Settings: after})
		v.diags.AddWarning(sentence(p.String())+" exists already", paragraphs(
			"The apply will fail, unless it deletes this "+p.Kind().String()+" first. "+takeOver(p), ifTainted))
		return
	}
	changes := andyx.Diff(p.Kind(), existing.Settings, after)
	effect := "It matches the configuration, so nothing on it will change."
	if len(changes) > 0 {
		effect = fmt.Sprintf("This will change on it: %s.", changes)
		if p.Kind().IsLeaf() {
			effect += fmt.Sprintf(" A %s has no update, so it will be deleted and made again. %s", p.Kind(), loss(p.Kind()))
		}
	}
	if v.update(ctx, existing, after); !v.diags.HasError() {
		v.diags.AddWarning(sentence(p.String())+" exists already and will be adopted", paragraphs(effect, ifTainted))
	}
}

func (v reviewer) rename(ctx context.Context, from, to andyx.Path, configure client.Configure) {
	if taken := v.create(ctx, to, configure); taken || to.Kind() == andyx.Node || from.Kind().IsLeaf() {
		v.destroy(from)
		return
	}
	old := "Its messages stay under the old name. " + stillServed(from.Kind())
	if !v.limits.KeepsDeleted {
		old = "The old one is deleted. " + loss(from.Kind())
	}
	v.diags.AddWarning(fmt.Sprintf("Renaming %s makes a new, empty %s", from, from.Kind()),
		fmt.Sprintf("The node cannot rename or move anything, so %q starts empty, and clients must be pointed at it. %s", to.ID(), old))
}

func (v reviewer) destroy(p andyx.Path) {
	if v.limits.KeepsDeleted {
		v.diags.AddWarning(sentence(p.String())+" will still be served after its destroy", stillServed(p.Kind()))
		return
	}
	v.diags.AddWarning(sentence(p.String())+" will be deleted for good", loss(p.Kind()))
}

// loss is what goes with an object on a node that carries deletes out.
func loss(kind andyx.Kind) string {
	switch kind {
	case andyx.Producer:
		return "Its connected instances are cut off; the topic keeps its messages."
	case andyx.Subscription:
		return "Its place in the topic is lost, and it no longer holds back the soft TTL."
	}
	return "Its messages are lost, along with all else that it holds, declared here or not."
}
