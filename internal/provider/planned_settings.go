package provider

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/syncmap"
)

// plannedSettings is what this run has planned, and not written yet. Terraform reads a data source during the plan when
// only a level above its object changes, so the node's answer would be out of date by the end of the apply.
type plannedSettings struct {
	syncmap.Map[andyx.Path, plannedChange]
	readEarly syncmap.Map[andyx.Path, bool] // the levels that a data source has reported before they were planned
}

type plannedChange struct {
	patch   andyx.Patch
	unknown []andyx.Setting
}

// record keeps the settings that a change writes. The others stay as the node has them.
func (s *plannedSettings) record(c *review.Change, diags *diag.Diagnostics) {
	patch := maps.Clone(c.Patch)
	if c.Action == review.Update {
		maps.DeleteFunc(patch, func(setting andyx.Setting, value andyx.Value) bool { return c.Prior.Get(setting) == value })
	}
	s.Store(c.To, plannedChange{patch, c.Unknown})
	inherited := len(andyx.Diff(c.Kind, c.Prior, patch.Apply(c.Prior)).Except([]andyx.Setting{andyx.SettingDescription})) > 0
	if early, _ := s.readEarly.Load(c.To); early && inherited {
		diags.Append(outOfDate(c.To, "No reference leads from the data source to that resource"))
	}
}

// over lays the planned settings over the node's, if the run has planned the object at the end of the chain.
func (s *plannedSettings) over(stored andyx.Chain, diags *diag.Diagnostics) andyx.Chain {
	object := stored[len(stored)-1].Path
	if _, planned := s.Load(object); !planned {
		return stored
	}
	chain := slices.Clone(stored)
	for i, o := range chain {
		change, planned := s.Load(o.Path)
		s.readEarly.Store(o.Path, !planned)
		chain[i].Settings = change.patch.Apply(o.Settings)
		unknown := slices.DeleteFunc(slices.Clone(change.unknown), func(setting andyx.Setting) bool {
			return setting == andyx.SettingDescription && o.Path != object // nothing inherits it
		})
		if len(unknown) > 0 {
			diags.Append(outOfDate(o.Path, fmt.Sprintf("The plan does not know its %s yet", andyx.QuoteAll(unknown))))
		}
	}
	return chain
}

func outOfDate(level andyx.Path, why string) diag.Diagnostic {
	return diag.NewWarningDiagnostic(fmt.Sprintf("A data source may be out of date after the change to %s", level), fmt.Sprintf(
		"%s, so the data source reports the node's value. To read it after the change, add this to the data source, with the "+
			"address of that resource:\n  depends_on = [%s]", why, likelyAddress(level)))
}
