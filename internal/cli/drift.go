package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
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
input. It covers the tenants that the states touch, or each --scope.

` + connectionHelp + "\n\n" + exitHelp,
		Flags: append(findingFlags(review.Warning),
			&cli.BoolFlag{Name: "quick", Usage: "read the levels, their tokens and their lists of topics, and no single topic"},
			&cli.StringSliceFlag{Name: "scope", Usage: "cover only what lies at and below `ID`"},
			&cli.BoolFlag{Name: "allow-missing", Usage: "continue even if none of a state's objects exists on this node"}),
		Action: runDrift,
	}
}

func runDrift(ctx context.Context, cmd *cli.Command) error {
	policy, inputs, err := findingOptions(cmd, review.Warning)
	if err != nil {
		return err
	}
	var resources []*review.Change
	var emptyStates []string
	for _, name := range inputs {
		state, err := tffile.ReadState(name, cmd.Reader)
		if err != nil {
			return err
		}
		if resources = append(resources, state...); len(state) == 0 {
			emptyStates = append(emptyStates, fmt.Sprintf("The state %q holds no Andy X resource. Check that it is from the right workspace.", name))
		}
	}
	scopes, err := driftScopes(cmd, resources)
	if err != nil {
		return err
	}
	node, err := connect(cmd)
	if err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	defer stop()
	out := output{command: review.Drift, policy: policy, inputs: len(inputs)}
	if out.node, err = readNodeInfo(ctx, node); err != nil {
		return err
	}
	declared := review.NewDeclared(resources)
	s := newScanner(node, declared, scopes, cmd.Bool("quick"))
	s.InCluster = len(out.node.UnreadPeers) > 0
	if err := s.scan(ctx); err != nil {
		return err
	}
	reviewer := &review.Reviewer{Mode: review.Drift, Node: s, Policy: policy, Now: time.Now}
	if out.Result, err = reviewer.CheckDrift(ctx, declared, &s.Scan, cmd.Bool("allow-missing")); err != nil {
		return err
	}
	if err := out.readConnections(ctx, node); err != nil {
		return err
	}
	unmatched, err := policy.UnmatchedRequirements(ctx, node)
	if err != nil {
		return err
	}
	out.notes = slices.Concat([]string{out.node.describe(scopes)}, emptyStates, unmatched, out.Notes)
	if slices.ContainsFunc(scopes, func(scope andyx.Path) bool { return scope.Kind() != andyx.Tenant }) {
		out.notes = append(out.notes, "The tokens of the levels above a scope were not read.")
	}
	if s.Quick {
		out.notes = append(out.notes, "This quick run read no single topic. It did not compare the descriptions and storage of "+
			"topics, look for topics without settings, or read producers and subscriptions.")
	}
	stop()
	return out.print(cmd)
}

// driftScopes returns each --scope, or else the tenants that the states touch. None lies in another.
func driftScopes(cmd *cli.Command, resources []*review.Change) (scopes []andyx.Path, _ error) {
	for _, id := range cmd.StringSlice("scope") {
		scope, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Topic, id)
		if err != nil {
			return nil, usageError(cmd, fmt.Errorf("in --scope, %w", err))
		}
		scopes = append(scopes, scope)
	}
	if scopes == nil {
		for _, c := range resources {
			scopes = append(scopes, c.To.Lineage()[0])
		}
	}
	if scopes == nil {
		return nil, errors.New("no state holds an Andy X resource, so there is nothing to compare; check that these are the right " +
			"states and workspaces, or name what to cover with --scope")
	}
	slices.SortFunc(scopes, andyx.Path.Compare)
	var outermost []andyx.Path
	for _, scope := range scopes {
		if len(outermost) == 0 || !outermost[len(outermost)-1].Contains(scope) {
			outermost = append(outermost, scope)
		}
	}
	return outermost, nil
}
