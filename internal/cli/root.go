// Package cli holds the commands: flags in, exit status out.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/provider"
)

const program = "terraform-provider-andyx"

func init() {
	cli.VersionPrinter = func(cmd *cli.Command) { fmt.Fprintln(cmd.Writer, program, cmd.Root().Version) }
}

// Run runs the command in args, which exclude the program's name, and returns the exit status.
func Run(ctx context.Context, version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if err := checkQuoting(args); err != nil {
		return exitStatus(err, nil, stderr)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := rootCommand(version)
	root.Reader, root.Writer, root.ErrWriter = stdin, stdout, stderr
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {} // the default calls os.Exit
	_ = root.Walk(func(cmd *cli.Command) error {
		cmd.DisableSliceFlagSeparator = true // a header or an id can hold a comma
		cmd.HideHelpCommand = true           // "help" is a valid id
		cmd.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error { return usageError(cmd, err) }
		// The library reads the ID in "export ID --help" as a help topic.
		cmd.CommandNotFound = func(ctx context.Context, cmd *cli.Command, _ string) { _ = showHelp(ctx, root, cmd.Name) }
		return nil
	})
	return exitStatus(root.Run(ctx, append([]string{program}, args...)), args, stderr)
}

func rootCommand(version string) *cli.Command {
	dir, dirErr := pluginDir(version)
	if dirErr != nil {
		dir = fmt.Sprintf("(%s)", dirErr)
	}
	return &cli.Command{
		Name:    program,
		Version: version,
		Usage:   "the Terraform and OpenTofu provider for Andy X",
		Description: "Terraform or OpenTofu starts the provider once a configuration requires\n" +
			provider.Address + " and this file, alone, is in this directory:\n\n  " + dir,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "plugin-dir", Local: true, Usage: "print the directory above"},
			&cli.BoolFlag{Name: "debug", Local: true, Usage: "serve the provider for a debugger, and print TF_REATTACH_PROVIDERS"},
		},
		Commands: []*cli.Command{
			reviewCommand(),
			driftCommand(),
			reportCommand(),
			exportCommand(),
			sandboxCommand(),
			{Name: "version", Hidden: true, Action: func(_ context.Context, cmd *cli.Command) error { cli.ShowVersion(cmd); return nil }},
			{Name: "help", Hidden: true, Action: func(ctx context.Context, cmd *cli.Command) error {
				return showHelp(ctx, cmd.Root(), cmd.Args().First())
			}},
		},
		Action: func(_ context.Context, cmd *cli.Command) error {
			switch {
			case cmd.Args().Present():
				return usageError(cmd, fmt.Errorf("unknown command %q", cmd.Args().First()))
			case cmd.Bool("debug"):
				return provider.Debug(provider.New(version))
			case !cmd.Bool("plugin-dir"):
				return cli.ShowRootCommandHelp(cmd)
			case dirErr == nil:
				fmt.Fprintln(cmd.Writer, dir)
			}
			return dirErr
		},
	}
}

// showHelp prints the help of the named command, or the program's if there is no such command.
func showHelp(ctx context.Context, root *cli.Command, name string) error {
	if root.Command(name) == nil {
		return cli.ShowRootCommandHelp(root)
	}
	return cli.ShowCommandHelp(ctx, root, name)
}

// pluginDir is where both CLIs find this version with no CLI configuration.
func pluginDir(version string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding the plugin directory: %w", err)
	}
	return filepath.Join(dataDir(home), "plugins", provider.Address, version, runtime.GOOS+"_"+runtime.GOARCH), nil
}

// dataDir is ~/.terraform.d only if that exists, because creating it makes OpenTofu stop reading its
// configuration and credentials from XDG_CONFIG_HOME. Where it exists, a build in it would hide any other.
func dataDir(home string) string {
	legacy, xdg := filepath.Join(home, ".terraform.d"), os.Getenv("XDG_DATA_HOME")
	switch _, err := os.Stat(legacy); {
	case runtime.GOOS == "windows":
		return filepath.Join(os.Getenv("APPDATA"), "terraform.d")
	case err == nil:
		return legacy
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "io.terraform")
	case filepath.IsAbs(xdg):
		return filepath.Join(xdg, "terraform")
	}
	return filepath.Join(home, ".local", "share", "terraform")
}
