//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
)

// An input that is growthFactor times as large may take growthLimit times the processor time and memory.
const growthFactor, growthLimit = 10, 12

// growthCase is a command whose input grows in one dimension, or in two together.
type growthCase struct {
	dimension, name string
	largest         int
	// prepare fills the node, writes an input of this size, and returns the command's arguments.
	prepare func(f *fixture, size int) []string
	// finds is a rule that the result must name. Without one, no finding may fail.
	finds string
}

func (c growthCase) String() string { return c.dimension + ": " + c.name }

func matchingCases(expression string) ([]growthCase, error) {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	cases := slices.DeleteFunc(slices.Clone(growthCases), func(c growthCase) bool { return !pattern.MatchString(c.String()) })
	if len(cases) == 0 {
		return nil, fmt.Errorf("%q matches no row", expression)
	}
	return cases, nil
}

// benchGrowth prints the table of growth.
func benchGrowth(ctx context.Context, binary string, rounds, shrink int, cases []growthCase) error {
	fmt.Println("| Input | Case | Sizes | CPU | Ratio | Peak memory | Ratio |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, c := range cases {
		size := max(c.largest/growthFactor/shrink, 1)
		small, err := c.measure(ctx, binary, size, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", c, err)
		}
		large, err := c.measure(ctx, binary, size*growthFactor, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", c, err)
		}
		fmt.Printf("| %s | %s | %d, %d | %.2f s, %.2f s | %s | %.0f MiB, %.0f MiB | %s |\n", c.dimension, c.name, size, size*growthFactor,
			small.CPU.Seconds(), large.CPU.Seconds(), ratio(small.CPU.Seconds(), large.CPU.Seconds()),
			small.PeakMiB, large.PeakMiB, ratio(small.PeakMiB, large.PeakMiB))
	}
	return nil
}

func ratio(small, large float64) string {
	if large > growthLimit*small {
		return fmt.Sprintf("**%.1f, over the limit**", large/small)
	}
	return fmt.Sprintf("%.1f", large/small)
}

func (c growthCase) measure(ctx context.Context, binary string, size, rounds int) (sample, error) {
	f, err := newFixture()
	if err != nil {
		return sample{}, err
	}
	defer f.close()
	args := c.prepare(f, size)
	if f.err != nil {
		return sample{}, f.err
	}
	var samples []sample
	for range rounds {
		s, output, err := runMetered(ctx, binary, f.server.URL, args...)
		switch {
		case err != nil:
			return sample{}, err
		case c.finds == "" && s.Fails:
			return sample{}, fmt.Errorf("a finding fails:\n%.1000s", output)
		case !bytes.Contains(output, []byte(c.finds)):
			return sample{}, fmt.Errorf("%s was not found:\n%.1000s", c.finds, output)
		}
		samples = append(samples, s)
	}
	return summarise(samples), nil
}
