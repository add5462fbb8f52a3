package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/review"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "show every topic with its retention, tokens and clients",
		ArgsUsage: "[ID]",
		Description: `  ` + program + ` report --format csv default/shop > topics.csv

Shows the node, or what lies at and below ID. With a policy, it marks each
component that breaks a require block. On Andy X v3.0.x, the node's lists
include what was deleted, and so does the report.

` + connectionHelp + `

The exit status is 0, even if the policy is broken. If any read fails, it is 1
and nothing is printed.`,
		Flags:  []cli.Flag{formatFlag("text", "csv", "json"), policyFlag(), headerFlag()},
		Action: runReport,
	}
}

func runReport(ctx context.Context, cmd *cli.Command) error {
	scope, err := scopeArgument(cmd, andyx.Topic)
	if err != nil {
		return err
	}
	policy, err := loadPolicy(cmd, review.Danger)
	if err != nil {
		return err
	}

	node, err := connect(cmd)
	if err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	defer stop()
	found, err := node.Snapshot(ctx, []andyx.Path{scope}, client.WalkOptions{List: andyx.Kinds, Read: andyx.Levels})
	if err != nil {
		return err
	}
	if err := found.Require(scope); err != nil {
		return err
	}

	report, err := review.Audit(ctx, review.Options{Node: node, Policy: policy, Now: time.Now}, found)
	if err != nil {
		return err
	}

	stop()
	style := newStyle(cmd)
	if style.Format == format.CSV {
		for _, note := range append([]string{"This is the " + report.Node.String() + "."}, report.Notes...) {
			fmt.Fprintln(cmd.ErrWriter, "Note:", format.Printable(note))
		}
	}
	return printResult(cmd, format.Report(report, style), false)
}
