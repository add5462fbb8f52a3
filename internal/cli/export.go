package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/export"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "print configuration and import blocks for what a node holds",
		ArgsUsage: "[ID] > andyx.tf",
		Description: `Prints a resource and an import block for everything at and below ID, such as
default/shop. Without ID it prints the whole node but the system tenant.

` + connectionHelp + `

Tokens, and the terraform and provider blocks, are left out. An object that
Terraform cannot manage is commented out, with the reason there and on standard
error. If any read fails, nothing is printed.`,
		Flags:  []cli.Flag{headerFlag()},
		Action: runExport,
	}
}

func runExport(ctx context.Context, cmd *cli.Command) error {
	scope, err := scopeArgument(cmd, andyx.Producer)
	if err != nil {
		return err
	}
	node, err := connect(cmd)
	if err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	found, err := export.Read(ctx, node, scope)
	stop()
	if err != nil {
		return err
	}
	return export.Write(found, cmd.Writer, cmd.ErrWriter)
}
