//go:build unix

// Command bench measures the provider beside one that does nothing, with the real CLI and a sandbox.
// It also plays two parts when the CLI starts it as a plugin: that baseline, and a meter around either.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"terraform-provider-andyx/internal/provider"
)

const (
	baselineArg = "baseline"
	meterArg    = "meter"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	switch {
	case len(os.Args) > 1 && os.Args[1] == baselineArg:
		return serveBaseline()
	case len(os.Args) > 1 && os.Args[1] == meterArg:
		return meter(os.Args[2:]...)
	case provider.StartedByCLI():
		return meter()
	}
	rounds := flag.Int("rounds", 5, "runs of each measurement, of which the median is shown")
	flag.Parse()
	binary, err := filepath.Abs(flag.Arg(0))
	if err != nil || flag.NArg() != 1 || *rounds < 1 {
		return fmt.Errorf("usage: bench [-rounds N] PROVIDER-BINARY")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	fmt.Println("| Topics | Command | Provider | Baseline | Ratio | Requests | Provider CPU | Peak memory |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	if err := benchTerraform(ctx, binary, *rounds); err != nil {
		return err
	}
	return benchExport(ctx, binary, *rounds)
}

func printRow(topics int, command string, ours, baseline sample) {
	fmt.Printf("| %d | %s | %.2f s | %.2f s | %.2f | %d | %.2f s | %.0f MiB |\n", topics, command, ours.Wall.Seconds(),
		baseline.Wall.Seconds(), ours.Wall.Seconds()/baseline.Wall.Seconds(), ours.Requests, ours.CPU.Seconds(), ours.PeakMiB)
}
