package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tffile"
)

func driftCommand() *cli.Command {
	return &cli.Command{
		Name:      "drift",
		Usage:     "show how the node differs from one or more states",
		ArgsUsage: "[STATE...]",
		Description: `  terraform state pull | ` + program + ` drift

Each STATE is a raw state or the output of "show -json". Give every team's
state, or their objects count as undeclared. "-" or no STATE reads standard
input. It covers the whole node, or each --scope.

` + connectionHelp + "\n\n" + exitHelp,
		Flags: append(findingFlags(finding.Warning),
			&cli.BoolFlag{Name: "quick", Usage: "read the levels, their tokens and their lists of topics, and no single topic"},
			&cli.StringSliceFlag{Name: "scope", Usage: "cover only what lies at and below `ID`"},
			&cli.StringFlag{Name: "since", Usage: "fail only on what is new or worse since the JSON result in `FILE`", TakesFile: true, OnlyOnce: true},
			&cli.BoolFlag{Name: "allow-missing", Usage: "continue even if none of a state's objects exists on this node; implies --other-nodes include"}),
		Action: runDrift,
	}
}

func runDrift(ctx context.Context, cmd *cli.Command) error {
	loaded, inputs, err := findingOptions(cmd, finding.Warning)
	if err != nil {
		return err
	}
	scopes, err := scopeFlags(cmd)
	if err != nil {
		return err
	}

	earlier, err := readEarlierRun(cmd.String("since"))
	if err != nil {
		return err
	}
	states, err := readAll(ctx, cmd, inputs, tffile.ReadState)
	if err != nil {
		return err
	}
	node, err := connect(cmd)
	if err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	defer stop()
	var version errgroup.Group // the client keeps the answer, and the rules need it only after the walk
	version.Go(func() error { _, err := node.Version(ctx); return err })
	info, err := node.Info(ctx)
	if err := cmp.Or(err, version.Wait()); err != nil {
		return err
	}
	declared, err := drift.NewDeclared(info, otherNodes(cmd), states, scopes)
	if err != nil {
		return err
	}
	declared.CoverPolicy(loaded)
	walk := client.WalkOptions{List: andyx.Kinds, Read: andyx.Kinds, Tokens: true, Once: true, Unread: declared.NeedNotRead, Unlisted: declared.NeedNotList}
	if cmd.Bool("quick") {
		walk.List, walk.Read = []andyx.Kind{andyx.Topic}, andyx.Levels
	}
	found, err := node.Snapshot(ctx, declared.Scopes, walk)
	if err != nil {
		return err
	}

	result, err := drift.Compare(ctx, node, drift.Options{
		Policy: loaded, PlanRules: review.PlanRules(), Now: time.Now(), Quick: cmd.Bool("quick"), AllowMissing: cmd.Bool("allow-missing"),
	}, declared, found)
	if err == nil && cmd.String("since") != "" {
		err = result.Since(earlier)
	}
	if err != nil {
		return err
	}

	stop()
	return printResult(cmd, format.Drift(result, newStyle(cmd)), result.Fails())
}

// readEarlierRun gives nil for a file that does not exist, as on a job's first run.
func readEarlierRun(name string) (*drift.EarlierRun, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("in --since, %w", err)
	}
	defer func() { _ = file.Close() }()
	run, err := format.ReadDrift(name, file)
	if err != nil {
		return nil, fmt.Errorf("the file %q in --since cannot be used, because %w. Give the output of `drift --format json`, or delete the file to start again", name, err)
	}
	return run, nil
}

func scopeFlags(cmd *cli.Command) (scopes []andyx.Path, _ error) {
	for _, id := range cmd.StringSlice("scope") {
		scope, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Topic, id)
		if err != nil {
			return nil, usageError(cmd, fmt.Errorf("in --scope, %w", err))
		}
		scopes = append(scopes, scope)
	}
	return scopes, nil
}
