package cli

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/policy"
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
		Flags: append(findingFlags(finding.Danger),
			&cli.BoolFlag{Name: "offline", Usage: "use the plans' prior state in place of the node, and take the rest at its worst"}),
		Action: runReview,
	}
}

func runReview(ctx context.Context, cmd *cli.Command) error {
	loaded, inputs, err := findingOptions(cmd, finding.Danger)
	if err != nil {
		return err
	}

	plans, err := readAll(ctx, cmd, inputs, tffile.ReadPlan)
	if err != nil {
		return err
	}

	result, err := judgePlans(ctx, cmd, review.Options{Policy: loaded, Now: time.Now(), OtherNodes: otherNodes(cmd)}, plans)
	if err != nil {
		return err
	}

	return printResult(cmd, format.Review(result, newStyle(cmd)), policy.AnyFails(result.Verdicts))
}

func judgePlans(ctx context.Context, cmd *cli.Command, o review.Options, plans []*review.Plan) (*review.Result, error) {
	var err error
	if o.Adopts, err = client.OptionAdoptExisting.Flag(""); err != nil {
		return nil, err
	}
	if cmd.Bool("offline") {
		return review.PlansOffline(ctx, o, plans)
	}
	node, err := connect(cmd)
	if err != nil {
		return nil, err
	}
	defer showProgress(cmd, node)()
	return review.Plans(ctx, node, o, plans)
}
