package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// create reports whether the name is taken.
func (v reviewer) create(ctx context.Context, p andyx.Path, configure client.Configure, renaming bool) (taken bool) {
	// An apply plans each resource again. By then, what it has deleted is its own to take back.
	if p.Kind() == andyx.Node || v.client.JustDeleted(p) {
		return false
	}
	var siblings map[string]int
	existing, err := andyx.Object{}, client.ErrMissing
	if !v.planned.above(p, isNew) && !v.planned.above(p, isEmptied) {
		if siblings, err = v.client.Names(ctx, p.Parent(), p.Kind()); err == nil {
			if err = client.ErrMissing; siblings[p.Name()] > 0 {
				existing, err = v.client.Get(ctx, p)
			}
		}
	}
	switch {
	case errors.Is(err, client.ErrMissing) && p.IsTokensTopic():
		v.diags.Append(invalid(path.Root("name"), p.ValidateNew()))
	case errors.Is(err, client.ErrMissing):
		v.warnLetterCase(p, siblings)
		defaults := andyx.Defaults(p.Kind())
		after := configure.Over(defaults)
		v.planned.Store(p, plannedObject{Settings: after, isNew: true})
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
		warnTokensTopic(p, v.diags)
		v.taken(ctx, existing, configure.Over(existing.Settings), renaming)
	}
	return err == nil
}

func (v reviewer) warnLetterCase(p andyx.Path, siblings map[string]int) {
	folded, _ := p.Parent().Child(p.Kind(), strings.ToLower(p.Name()))
	for _, name := range append(slices.Sorted(maps.Keys(siblings)), v.newNames.LoadOrStore(folded, p.Name())) {
		if name != p.Name() && strings.EqualFold(name, p.Name()) {
			v.diags.AddAttributeWarning(path.Root("name"), fmt.Sprintf("%s differs from %q only in letter case", sentence(p.String()), name),
				"They are two objects. On a disk that ignores letter case, as on Windows and macOS, the node gives both the same "+
					"folder. If you meant the other one, correct the name. Otherwise choose a name that differs in more than case.")
			return
		}
	}
}

// taken is worded to stay true for a tainted resource, which a plan cannot tell from a new one.
func (v reviewer) taken(ctx context.Context, existing andyx.Object, want andyx.Settings, renaming bool) {
	p := existing.Path
	after := plannedObject{Settings: want, endangered: !renaming && !v.limits.KeepsDeleted}
	changes := andyx.Diff(p.Kind(), existing.Settings, want)
	ifTainted := "If this resource is tainted, the object is its own: unless create_before_destroy applies, the " +
		"apply deletes it first, and then "
	switch {
	case renaming: // it has a state, so it is not tainted
		ifTainted = ""
	case v.limits.KeepsDeleted:
		ifTainted += "takes it back with all that it holds."
	default:
		ifTainted += "makes it anew. " + loss(p.Kind())
	}
	if !v.client.Adopts() {
		v.planned.Store(p, after)
		v.diags.AddWarning(sentence(p.String())+" exists already", paragraphs(ifTainted, failsOnTaken(p, renaming), v.differences(p, changes)))
		return
	}
	effect := "It matches the configuration now. The apply sets every argument, also one that is changed by hand before then."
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

func failsOnTaken(p andyx.Path, renaming bool) string {
	if renaming {
		return paragraphs("The apply will fail, after it has destroyed the one with the old name. "+takeOver(p),
			"Terraform imports only to an address that is not in state, so run `terraform state rm` on this resource first.")
	}
	return fmt.Sprintf("Otherwise the apply will fail, unless it deletes this %s for another resource first. %s", p.Kind(), takeOver(p))
}

func (v reviewer) differences(p andyx.Path, changes andyx.Changes) string {
	if fixed := changes.Among(v.limits.Fixed[p.Kind()]); len(fixed) > 0 {
		return fmt.Sprintf("Taking it over in any way would fail, because Andy X %s cannot change %s. Use the node's "+
			"value or a new name.", v.version, fixed)
	}
	if len(changes) > 0 {
		return fmt.Sprintf("Taking it over in any way changes %s.", changes)
	}
	return ""
}

func (v reviewer) rename(ctx context.Context, from, to andyx.Path, configure client.Configure) {
	if taken := v.create(ctx, to, configure, true); taken || to.Kind() == andyx.Node || from.Kind().IsLeaf() {
		v.destroy(from)
		return
	}
	old := "Its messages stay under the old name. " + stillServed(from.Kind())
	if !v.limits.KeepsDeleted {
		old = "The old one is deleted. " + loss(from.Kind())
	}
	v.diags.AddWarning(fmt.Sprintf("Renaming %s makes a new, empty %s", from, from.Kind()), paragraphs(
		fmt.Sprintf("The node cannot rename or move anything, so %q starts empty, and clients must be pointed at it. %s", to.ID(), old),
		v.inheritance(v.diags).move(ctx, from, to)))
}

func (v reviewer) replace(p andyx.Path) {
	v.diags.AddWarning(sentence(p.String())+" will be deleted for good, and made again", loss(p.Kind())+
		" The name is the same, so the apply fails if create_before_destroy applies to this resource.")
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
