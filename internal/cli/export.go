package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/export"
	"terraform-provider-andyx/internal/tffile"
	"terraform-provider-andyx/internal/tfstate"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "print configuration or a catalog, and import blocks, for what a node holds",
		ArgsUsage: "[ID...] > andyx.tf",
		Description: `Prints everything at and below each ID, such as default/shop. Without an ID it
prints the whole node but the system tenant.

  hcl      a resource and an import block for each object
  yaml     a catalog, for the module in examples/catalog
  imports  the import blocks for that catalog

` + connectionHelp + `

Tokens, and the terraform and provider blocks, are left out. An object that
Terraform cannot manage is commented out, with the reason there and on standard
error. If any read fails, nothing is printed.`,
		Flags: []cli.Flag{
			formatFlag("hcl", "yaml", "imports"),
			&cli.StringFlag{Name: "module", Value: export.DefaultModule, Usage: "import into the catalog module at `ADDRESS`", OnlyOnce: true},
			&cli.StringSliceFlag{Name: "except", Usage: "leave out what the file `STATE` holds; - is standard input", TakesFile: true},
			headerFlag(),
		},
		Action: runExport,
	}
}

func runExport(ctx context.Context, cmd *cli.Command) error {
	var scopes []andyx.Path
	for _, id := range cmd.Args().Slice() {
		scope, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, id)
		if err != nil {
			return usageError(cmd, err)
		}
		scopes = append(scopes, scope)
	}
	form := strings.ToLower(cmd.String("format"))
	if form == "hcl" && cmd.IsSet("module") {
		return usageError(cmd, errors.New("--module is for a catalog; add --format imports, or leave it out"))
	}
	module, err := export.ParseModule(cmd.String("module"))
	if err != nil {
		return usageError(cmd, fmt.Errorf("in --module, %w", err))
	}
	node, err := connect(cmd)
	if err != nil {
		return err
	}
	except, err := exceptedObjects(ctx, cmd, node)
	if err != nil {
		return err
	}

	stop := showProgress(cmd, node)
	found, err := export.Read(ctx, node, scopes, except)
	stop()
	switch {
	case err != nil:
		return err
	case form == "yaml":
		return export.WriteCatalog(found, cmd.Writer, cmd.ErrWriter)
	case form == "imports":
		return export.WriteImports(found, module, cmd.Writer, cmd.ErrWriter)
	}
	return export.WriteHCL(found, cmd.Writer, cmd.ErrWriter)
}

// exceptedObjects is what the states in --except hold.
func exceptedObjects(ctx context.Context, cmd *cli.Command, node *client.Client) (map[andyx.Path]bool, error) {
	names := slices.Compact(slices.Sorted(slices.Values(cmd.StringSlice("except"))))
	if slices.Contains(names, "-") && isTerminal(cmd.Reader) {
		return nil, usageError(cmd, errors.New("--except - has no input; name a file, or pipe a state to standard input"))
	}
	states, err := readAll(ctx, cmd, names, tffile.ReadState)
	if err != nil {
		return nil, fmt.Errorf("in --except, %w", err)
	}
	held := map[andyx.Path]bool{}
	for _, state := range states {
		for _, o := range state.Objects {
			held[o.Value.Path] = true
		}
		if err := warnOfAnotherNode(ctx, cmd, node, state); err != nil {
			return nil, err
		}
	}
	return held, nil
}

func warnOfAnotherNode(ctx context.Context, cmd *cli.Command, node *client.Client, state *drift.State) error {
	fingerprint, err := node.Fingerprint(ctx)
	if err == nil && slices.ContainsFunc(state.Objects, func(o tfstate.Stored[andyx.Object]) bool { return o.IsElsewhere(fingerprint) }) {
		fmt.Fprintf(cmd.ErrWriter, "Warning: the state %q holds objects of another node, and their ids are left out here too. "+
			"Check the state and ANDYX_ENDPOINT.\n", state.File)
	}
	return err
}
