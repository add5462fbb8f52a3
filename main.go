// Command terraform-provider-andyx is the Terraform provider for Andy X, and its command-line tools.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"terraform-provider-andyx/internal/export"
	"terraform-provider-andyx/internal/provider"
	"terraform-provider-andyx/internal/sandbox"
)

// version is set by the linker.
var version = "0.0.0"

func usage() string {
	return fmt.Sprintf(`terraform-provider-andyx is the Terraform and OpenTofu provider for Andy X.
The CLI starts it by itself once a configuration requires %[1]s
and this file, alone, is in this directory (on Windows, below %%APPDATA%%\terraform.d):

  ~/.terraform.d/plugins/%[1]s/%s/%s_%s/

It also has commands of its own. Each takes --help.

  sandbox       serve an in-memory node to test against
  export [ID]   print configuration and import blocks for what a node holds
  --version     print the version
`, provider.Address, version, runtime.GOOS, runtime.GOARCH)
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
	case "--version", "-version", "version":
		fmt.Fprintln(stdout, "terraform-provider-andyx", version)
	case "--help", "-help", "-h", "help":
		fmt.Fprint(stdout, usage())
	default:
		return fmt.Errorf("unknown command %q\n\n%s", args[0], usage())
	}
	return nil
}
