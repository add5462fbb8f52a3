//go:build unix

// Command bench measures the provider beside one that does nothing, with the real CLI and a sandbox,
// and how the cost of its commands grows with their input.
// It also plays two parts when the CLI starts it as a plugin: that baseline, and a meter around either.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"

	"terraform-provider-andyx/internal/provider"
)

const (
	baselineArg = "baseline"
	replayArg   = "replay"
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
	case len(os.Args) > 2 && os.Args[1] == replayArg:
		return readRoutes(os.Args[2])
	case provider.StartedByCLI():
		return meter()
	}
	return runBenchmarks()
}

func runBenchmarks() error {
	const names = "terraform, catalog, read, export, review, drift, growth"
	rounds := flag.Int("rounds", 5, "runs of each measurement, of which the median is shown")
	only := flag.String("run", "", "run only the benchmarks that match this regular expression: "+names)
	onlyCases := flag.String("case", "", `of growth, run only the rows whose "input: case" matches this regular expression`)
	shrink := flag.Int("shrink", 1, "divide the sizes of growth by this, for a quick look")
	flag.Parse()
	binary, err := filepath.Abs(flag.Arg(0))
	if err != nil || flag.NArg() != 1 || *rounds < 1 || *shrink < 1 {
		return errors.New("usage: bench [-rounds N] [-run REGEXP] [-case REGEXP] [-shrink N] PROVIDER-BINARY")
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-run: %w", err)
	}
	cases, err := matchingCases(*onlyCases)
	if err != nil {
		return fmt.Errorf("-case: %w", err)
	}
	chosen := slices.DeleteFunc([]benchmark{{"terraform", benchTerraform}, {"catalog", benchCatalog}, {"read", benchReading}, {"export", benchExport}, {"review", benchReview}, {"drift", benchDrift}},
		func(b benchmark) bool { return !pattern.MatchString(b.name) })
	growth := pattern.MatchString("growth")
	if len(chosen) == 0 && !growth {
		return fmt.Errorf("-run %q matches none of %s", *only, names)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if len(chosen) > 0 {
		err = benchBesideBaselines(ctx, binary, *rounds, chosen)
	}
	if growth && err == nil {
		err = benchGrowth(ctx, binary, *rounds, *shrink, cases)
	}
	return err
}

func benchBesideBaselines(ctx context.Context, binary string, rounds int, chosen []benchmark) error {
	fmt.Println("| Topics | Command | Provider | Baseline | Ratio | Requests | Provider CPU | Peak memory |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, b := range chosen {
		if err := b.run(ctx, binary, rounds); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	fmt.Println()
	return nil
}

type benchmark struct {
	name string
	run  func(ctx context.Context, binary string, rounds int) error
}

func printRow(topics int, command string, ours, baseline sample) {
	printRounds(topics, command, []sample{ours}, []sample{baseline})
}

// printRounds shows the medians, and the range of the ratios within each round.
func printRounds(topics int, command string, ourRounds, baselineRounds []sample) {
	ours, baseline := summarise(ourRounds), summarise(baselineRounds)
	ratio := fmt.Sprintf("%.2f", ours.Wall.Seconds()/baseline.Wall.Seconds())
	var ratios []float64
	for i := range ourRounds {
		ratios = append(ratios, ourRounds[i].Wall.Seconds()/baselineRounds[i].Wall.Seconds())
	}
	if len(ratios) > 1 {
		ratio += fmt.Sprintf(" (%.2f to %.2f)", slices.Min(ratios), slices.Max(ratios))
	}
	fmt.Printf("| %d | %s | %.2f s | %.2f s | %s | %d | %.2f s | %.0f MiB |\n", topics, command, ours.Wall.Seconds(),
		baseline.Wall.Seconds(), ratio, ours.Requests, ours.CPU.Seconds(), ours.PeakMiB)
}
