//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

const (
	programEnv = "BENCH_PROGRAM" // the provider to meter; the baseline when empty
	usageEnv   = "BENCH_USAGE"   // the file that each metered process adds a line to
)

// findingFails is the exit status of a command that ran to its end and has a failing finding.
const findingFails = 2

// sample is one run of one command.
type sample struct {
	Wall, CPU time.Duration
	PeakMiB   float64
	Requests  int
	Fails     bool // it exited with findingFails
}

func usageOf(state *os.ProcessState) sample {
	s := sample{CPU: state.UserTime() + state.SystemTime(), Fails: state.ExitCode() == findingFails}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		s.PeakMiB = float64(usage.Maxrss) / 1024
		if runtime.GOOS == "darwin" { // which counts bytes, not KiB
			s.PeakMiB /= 1024
		}
	}
	return s
}

// meter stands between the CLI and a provider, because only a parent learns what a process used.
func meter(args ...string) error {
	cmd := exec.Command(os.Getenv(programEnv), args...)
	if os.Getenv(programEnv) == "" {
		cmd = exec.Command(os.Args[0], baselineArg)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != findingFails {
		return err
	}
	file, err := os.OpenFile(os.Getenv(usageEnv), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(usageOf(cmd.ProcessState)), file.Close())
}

// runMetered runs one of the binary's commands with the readonly role, and returns what it used and printed.
func runMetered(ctx context.Context, binary, endpoint string, args ...string) (sample, []byte, error) {
	dir, err := os.MkdirTemp("", "andyx-bench-")
	if err != nil {
		return sample{}, nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	usage := filepath.Join(dir, "usage")
	cmd := exec.CommandContext(ctx, os.Args[0], append([]string{meterArg}, args...)...)
	cmd.Env = []string{
		programEnv + "=" + binary, usageEnv + "=" + usage,
		"ANDYX_ENDPOINT=" + endpoint, "ANDYX_USERNAME=readonly", "ANDYX_PASSWORD=readonly",
	}
	cmd.Stderr = os.Stderr
	began := time.Now()
	output, err := cmd.Output()
	wall := time.Since(began)
	if err != nil {
		return sample{}, nil, err
	}
	s, err := collect(usage)
	s.Wall = wall
	return s, output, err
}

// collect sums the CPU, and takes the highest peak, of the processes metered since the last call.
func collect(file string) (sample, error) {
	lines, err := os.ReadFile(file)
	var total sample
	for decoder := json.NewDecoder(bytes.NewReader(lines)); err == nil; {
		var s sample
		err = decoder.Decode(&s)
		total.CPU, total.PeakMiB = total.CPU+s.CPU, max(total.PeakMiB, s.PeakMiB)
		total.Fails = total.Fails || s.Fails
	}
	if !errors.Is(err, io.EOF) {
		return total, err
	}
	return total, os.Remove(file)
}

// summarise takes the median of each figure, and the highest peak.
func summarise(samples []sample) sample {
	return sample{
		Wall:     median(samples, func(s sample) time.Duration { return s.Wall }),
		CPU:      median(samples, func(s sample) time.Duration { return s.CPU }),
		Requests: median(samples, func(s sample) int { return s.Requests }),
		PeakMiB:  slices.MaxFunc(samples, func(a, b sample) int { return cmp.Compare(a.PeakMiB, b.PeakMiB) }).PeakMiB,
	}
}

func median[T cmp.Ordered](samples []sample, figure func(sample) T) T {
	var values []T
	for _, s := range samples {
		values = append(values, figure(s))
	}
	slices.Sort(values)
	return values[len(values)/2]
}
