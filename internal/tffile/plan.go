// Package tffile reads the files that Terraform and OpenTofu write.
//
// It decodes into types of its own where those of terraform-json hold `any`. Those would decode every value of
// every provider, which takes several times the memory and fails on a number that a float64 cannot hold.
package tffile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tfstate"
)

const planAdvice = "To make the right input, run `terraform plan -out=tfplan` and then " +
	"`terraform show -json tfplan > plan.json`, or the same with `tofu`"

var (
	errState   = errors.New("this is a state, not a plan")
	errNoPlan  = errors.New("this JSON is not a plan")
	errVersion = errors.New("the plan's format_version is not 1.x, so it needs a newer terraform-provider-andyx or an older CLI")
	errErrored = errors.New("the plan failed, so it is incomplete; fix its errors, and if a finding stopped it, " +
		"plan with ANDYX_WARN_ONLY=true, and without policy_file and ANDYX_POLICY_FILE")
)

// ReadPlan reads the output of `show -json` for a saved plan. The name "-" is stdin. An error starts with the name.
func ReadPlan(name string, stdin io.Reader) (*review.Plan, error) {
	plan, err := readPlan(name, stdin)
	if err != nil {
		return nil, inputError(name, err, planAdvice)
	}
	return plan, nil
}

type planDocument struct {
	header
	Errored         bool             `json:"errored"`  // Terraform 1.5 does not mark a plan that failed
	Complete        *bool            `json:"complete"` // only from Terraform 1.8 on
	DeferredChanges []present        `json:"deferred_changes"`
	ResourceChanges []resourceChange `json:"resource_changes"`
	ResourceDrift   []resourceChange `json:"resource_drift"`
	Variables       variables        `json:"variables"`
	PriorState      shownState       `json:"prior_state"`
	Configuration   *configuration   `json:"configuration"`
}

func (d *planDocument) check() error {
	if err := d.header.check(); err != nil {
		return err
	}
	switch {
	case d.isState():
		return errState
	case d.FormatVersion == "":
		return errNoPlan
	case (&tfjson.Plan{FormatVersion: d.FormatVersion}).Validate() != nil:
		return errVersion
	case d.Errored:
		return errErrored
	case !bool(d.PlannedValues) && d.ResourceChanges == nil && d.Configuration == nil:
		return fmt.Errorf("%w (without a file name, `show -json` prints the state)", errNoPlan)
	}
	return nil
}

// addDrift adds what the state held before the refresh. What cannot be read is left out.
func (d *planDocument) addDrift(plan *review.Plan) {
	drifted := map[andyx.Path][]andyx.Setting{}
	for _, r := range d.ResourceDrift {
		if !r.ours() {
			continue
		}
		before, _ := parseAttributes(r.Change.Before, nil)
		after, _ := parseAttributes(r.Change.After, nil)
		declaration := finding.Resource{Address: r.Address, File: plan.File, Fingerprint: before.fingerprint()}
		gone := r.Change.Actions.Delete()
		moved := !gone && declaration.Fingerprint != "" && declaration.Fingerprint != after.fingerprint()
		plan.StateMoved = plan.StateMoved || moved
		if r.kind() == andyx.Node {
			if token, err := before.token(); gone && err == nil {
				plan.Lost = append(plan.Lost, finding.TokenOf(declaration, token.TokenID))
			}
			continue
		}
		switch o, err := before.object(r.kind()); {
		case err != nil:
		case gone:
			plan.Lost = append(plan.Lost, finding.Object(declaration, o.Path))
		case !moved:
			if now, err := after.object(r.kind()); err == nil && o.Path.Kind().IsLevel() {
				resource := finding.Resource{Address: r.Address, File: plan.File, Fingerprint: after.fingerprint()}
				plan.Refreshed = append(plan.Refreshed, review.Refresh{Resource: resource, Path: o.Path, Before: o.Settings, After: now.Settings})
				drifted[o.Path] = andyx.Diff(r.kind(), o.Settings, now.Settings).Settings()
			}
		}
	}
	for _, c := range plan.Objects {
		c.Drift.Found = drifted[c.From]
	}
}

// inheritFingerprints gives a resource that was planned without a node the fingerprint that the state has for its provider.
func (d *planDocument) inheritFingerprints(plan *review.Plan, held []stateResource, b blocks) {
	lacking := map[string]*finding.Resource{}
	for _, c := range plan.Objects {
		lacking[c.Address] = &c.Resource
	}
	for _, c := range plan.Tokens {
		lacking[c.Address] = &c.Resource
	}
	maps.DeleteFunc(lacking, func(_ string, r *finding.Resource) bool { return r.Fingerprint != "" })
	if len(lacking) == 0 {
		return
	}
	byProvider := map[string]andyx.Fingerprint{}
	for _, r := range held {
		if provider := b.of(r.resource).provider; r.ours() && byProvider[provider] == "" {
			values, _ := parseAttributes(r.Values, nil) // what cannot be read has none
			byProvider[provider] = values.fingerprint()
		}
	}
	for _, r := range d.ResourceChanges {
		if resource := lacking[r.Address]; resource != nil {
			resource.Fingerprint = byProvider[b.of(r.resource).provider]
			if slices.Contains(marked(r.Change.AfterUnknown), "node_fingerprint") {
				plan.NodeUnknown = true
			}
		}
	}
}

// addUnplanned adds the resources that -target or -refresh-only leaves out, which still say whose state this is.
func (d *planDocument) addUnplanned(plan *review.Plan, held []stateResource) {
	planned := map[string]bool{}
	for _, r := range d.ResourceChanges {
		planned[r.Address] = true
	}
	for _, r := range held {
		if r.ours() && !planned[r.Address] {
			plan.Unplanned = append(plan.Unplanned, r.subject(plan.File, r.Values))
		}
	}
}

// markUnorderedDeletes finds the objects whose parent the plan destroys too, without waiting for them.
func markUnorderedDeletes(plan *review.Plan, held []stateResource) {
	destroyers, stored := map[andyx.Path]*review.Change{}, map[string]stateResource{}
	for _, c := range plan.Objects {
		if c.Action == review.Delete || c.Action == review.Replace {
			destroyers[c.From] = c
		}
	}
	for _, r := range held {
		stored[r.Address] = r
	}
	for path, c := range destroyers {
		r, isStored := stored[c.Address]
		if parent := destroyers[path.Parent()]; isStored && parent != nil {
			c.OutlastsParent = !slices.Contains(r.DependsOn, withoutKeys(cmp.Or(parent.MovedFrom, parent.Address))) && !slices.Contains(r.DependsOn, withoutKeys(parent.Address))
		}
	}
}

func readPlan(name string, stdin io.Reader) (*review.Plan, error) {
	data, err := readInput(name, stdin)
	if err != nil {
		return nil, err
	}
	var doc planDocument
	if err := decode(data, &doc); err != nil {
		return nil, err
	}
	plan := &review.Plan{File: name, Incomplete: doc.Complete != nil && !*doc.Complete || len(doc.DeferredChanges) > 0}
	blocks := doc.Configuration.blocks(doc.Variables)
	for _, r := range doc.ResourceChanges {
		if err := r.addTo(plan, blocks.of(r.resource)); err != nil {
			return nil, r.failure(err)
		}
	}
	doc.addDrift(plan)
	prior := doc.PriorState.Values.RootModule
	held := prior.all()
	doc.inheritFingerprints(plan, held, blocks)
	doc.addUnplanned(plan, held)
	markUnorderedDeletes(plan, held)
	plan.Providers = blocks.providers()
	plan.Prior = func() ([]tfstate.Stored[andyx.Object], error) {
		objects, err := prior.objects()
		if err != nil {
			return nil, inputError(name, err, planAdvice)
		}
		return objects, nil
	}
	return plan, nil
}
