// Command terraform-provider-andyx is the Terraform provider for Andy X, and its command-line tools.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"terraform-provider-andyx/internal/cli"
	"terraform-provider-andyx/internal/provider"
)

// version is the one place that holds the version. GNUmakefile reads it here, and a release build sets it from the tag.
var version = "0.5.0"

func main() {
	if len(os.Args) > 1 || !provider.StartedByCLI() {
		debug.SetTraceback("crash") // Go otherwise ends a crash with status 2, which means that a finding fails
		os.Exit(cli.Run(context.Background(), version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	if err := provider.Serve(provider.New(version)); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
