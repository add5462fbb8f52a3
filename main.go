// Command terraform-provider-andyx is the Terraform provider for Andy X, and its command-line tools.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"terraform-provider-andyx/internal/export"
	"terraform-provider-andyx/internal/provider"
	"terraform-provider-andyx/internal/sandbox"
)

// version is set by the linker.
var version = "0.0.0"

// pluginDir is where both CLIs find this version with no CLI configuration.
func pluginDir() (string, error) {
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

func usage() string {
	dir, err := pluginDir()
	if err != nil {
		dir = fmt.Sprintf("(%s)", err)
	}
	return fmt.Sprintf(`terraform-provider-andyx is the Terraform and OpenTofu provider for Andy X.
The CLI starts it by itself once a configuration requires %s
and this file, alone, is in this directory:

  %s

It also has commands of its own. Each takes --help.

  sandbox       serve an in-memory node to test against
  export [ID]   print configuration and import blocks for what a node holds
  --plugin-dir  print the directory above
  --version     print the version
`, provider.Address, dir)
}

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout, stderr io.Writer) error {
	if len(args) == 0 && provider.StartedByCLI() {
		return provider.Serve(provider.New(version))
	}
	if len(args) == 0 {
		args = []string{"help"}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch args[0] {
	case "sandbox":
		return sandbox.Run(ctx, args[1:], stdout, stderr)
	case "export":
		return export.Run(ctx, args[1:], version, stdout, stderr)
	case "--plugin-dir":
		dir, err := pluginDir()
		if err != nil {
			return err
		}
		fmt.Fprintln(stdout, dir)
	case "--version", "-version", "version":
		fmt.Fprintln(stdout, "terraform-provider-andyx", version)
	case "--help", "-help", "-h", "help":
		fmt.Fprint(stdout, usage())
	default:
		return fmt.Errorf("unknown command %q\n\n%s", args[0], usage())
	}
	return nil
}
