package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/report"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "show every topic with its retention, tokens and clients",
		ArgsUsage: "[ID]",
		Description: `  ` + program + ` report --format csv default/shop > topics.csv

Shows the node, or what lies at and below ID, with the live tokens that open
it. With a policy, it marks each component and token that breaks a require
block. Andy X v3.0.x goes on listing what was deleted. The report marks such
producers and subscriptions, and cannot recognise the other kinds.

` + connectionHelp + `

The exit status is 0, even if the policy is broken. If any read fails, it is 1
and nothing is printed.`,
		Flags:  []cli.Flag{formatFlag("text", "csv", "json"), choiceFlag("table", "print this `TABLE` as CSV", "topics", "tokens"), policyFlag(), headerFlag()},
		Action: runReport,
	}
}

func runReport(ctx context.Context, cmd *cli.Command) error {
	scope, err := scopeArgument(cmd, andyx.Topic)
	if err != nil {
		return err
	}
	style := newStyle(cmd)
	if cmd.IsSet("table") && style.Format != format.CSV {
		return usageError(cmd, errors.New("--table applies only to CSV; add --format csv"))
	}
	style.TokenTable = strings.EqualFold(cmd.String("table"), "tokens")
	loaded, err := loadPolicy(cmd, finding.Danger)
	if err != nil {
		return err
	}

	node, err := connect(cmd)
	if err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	defer stop()
	found, err := node.Snapshot(ctx, []andyx.Path{scope}, client.WalkOptions{List: andyx.Kinds, Read: append([]andyx.Kind{andyx.Producer, andyx.Subscription}, andyx.Levels...), Once: true})
	if err != nil {
		return err
	}
	if err := found.Require(scope); err != nil {
		return err
	}

	audit, err := report.Audit(ctx, node, loaded, time.Now(), found)
	if err != nil {
		return err
	}

	stop()
	if style.Format == format.CSV {
		for _, note := range append([]string{fmt.Sprintf("This is the %s, read at %s.", audit.Node, andyx.FormatInstant(audit.GeneratedAt))}, audit.Notes.Strings()...) {
			fmt.Fprintln(cmd.ErrWriter, "Note:", format.Printable(note))
		}
	}
	return printResult(cmd, format.Report(audit, style), false)
}
