// Package tffile reads the files that Terraform and OpenTofu write.
//
// It decodes into types of its own where those of terraform-json hold `any`. Those would decode every value of
// every provider, which takes several times the memory and fails on a number that a float64 cannot hold.
package tffile

import (
	"errors"
	"fmt"
	"io"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// Plan is what a saved plan says about Andy X.
type Plan struct {
	Changes    []*review.Change // one for each managed resource instance, also if it stays as it is
	Prior      []andyx.Object   // the objects in the prior state, each once, parents first
	Incomplete bool             // the plan says that it leaves changes out, because of -target or a deferral
}

const planAdvice = "To make the right input, run `terraform plan -out=tfplan` and then " +
	"`terraform show -json tfplan > plan.json`, or the same with `tofu`"

var (
	errState   = errors.New("this is a state, not a plan")
	errNoPlan  = errors.New("this JSON is not a plan")
	errVersion = errors.New("the plan's format_version is not 1.x, so it needs a newer terraform-provider-andyx or an older CLI")
	errErrored = errors.New("the plan failed, so it is incomplete; fix its errors, and if the policy stopped it, " +
		"plan without policy_file and ANDYX_POLICY_FILE")
)

// ReadPlan reads the output of `show -json` for a saved plan. The name "-" is stdin. An error starts with the name.
// Plan.Prior is filled in only if withPrior is set.
func ReadPlan(name string, stdin io.Reader, withPrior bool) (*Plan, error) {
	plan, err := readPlan(name, stdin, withPrior)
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
	PriorState      priorState       `json:"prior_state"`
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

func readPlan(name string, stdin io.Reader, withPrior bool) (*Plan, error) {
	data, err := readInput(name, stdin)
	if err != nil {
		return nil, err
	}
	doc := planDocument{PriorState: priorState{wanted: withPrior}}
	if err := decode(data, &doc); err != nil {
		return nil, err
	}
	plan := &Plan{Incomplete: doc.Complete != nil && !*doc.Complete || len(doc.DeferredChanges) > 0}
	blocks := doc.Configuration.blocks()
	for _, r := range doc.ResourceChanges {
		c, err := r.change()
		if err != nil {
			return nil, r.failure(err)
		}
		if c == nil {
			continue
		}
		c.Resource = review.Resource{Address: r.Address, File: name}
		if c.Action != review.Delete {
			blocks.describe(c)
		}
		plan.Changes = append(plan.Changes, c)
	}
	plan.Prior, err = doc.PriorState.objects()
	return plan, err
}
