package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tffile"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "show what one or more plans do to the node's topics",
		ArgsUsage: "[PLAN...]",
		Description: `  terraform show -json tfplan | ` + program + ` review

Each PLAN is the output of "show -json" for a saved plan. Several are reviewed
as if all were applied. "-" or no PLAN reads standard input.

` + connectionHelp + "\n\n" + exitHelp,
		Flags: append(findingFlags(review.Danger),
			&cli.BoolFlag{Name: "offline", Usage: "use the plans' prior state in place of the node"}),
		Action: runReview,
	}
}

func runReview(ctx context.Context, cmd *cli.Command) error {
	policy, inputs, err := findingOptions(cmd, review.Danger)
	if err != nil {
		return err
	}
	offline := cmd.Bool("offline")
	out := output{command: review.Review, policy: policy, inputs: len(inputs)}
	var changes []*review.Change
	prior := &review.Snapshot{NodeVersion: "v3.0.0"}
	for _, name := range inputs {
		plan, err := tffile.ReadPlan(name, cmd.Reader, offline)
		if err != nil {
			return err
		}
		changes = append(changes, plan.Changes...)
		for _, o := range plan.Prior {
			prior.Put(o)
		}
		if plan.Incomplete {
			out.notes = append(out.notes, fmt.Sprintf("The plan %q is incomplete, because of -target or deferred changes. "+
				"Only the changes that it holds were reviewed.", name))
		}
	}
	reviewer := &review.Reviewer{Mode: review.Review, Node: prior, Policy: policy, Now: time.Now}
	if offline {
		reviewer.Unread = prior.Implied
		out.notes = append(out.notes, "This review is offline: it saw only what the plans' own states hold. It cannot see other "+
			"topics or levels, names that are taken, who is connected, the cluster, or whether the policy's ids exist. "+
			"It assumes Andy X v3.0.x.")
		if out.Result, err = reviewer.ReviewPlans(ctx, changes, false); err != nil {
			return err
		}
		return out.print(cmd)
	}
	node, err := connect(cmd)
	if err != nil {
		return err
	}
	reviewer.Node, reviewer.Adopts = node, node.Adopts()
	// Reading the role proves the login, so that a plan which needs no other read does not pass without a node.
	if _, err = node.Role(ctx); err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	defer stop()
	if out.Result, err = reviewer.ReviewPlans(ctx, changes, true); err != nil {
		return err
	}
	if err := out.readConnections(ctx, node); err != nil {
		return err
	}
	stop()
	return out.print(cmd)
}
