// Package history tests that one apply is enough, and that every change can be undone. Each case runs the real CLI
// through a history of everyday edits, against a v3.0.0 sandbox with no faults.
package history

import (
	"errors"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
)

// stepsPerCase times -rapid.checks is the length of a run.
const stepsPerCase = 10

func TestMain(m *testing.M) { acctest.Main(m) }

// A step starts the CLI five times or more, so the default is fewer cases than acctest.SeedProperties allows.
func init() {
	if err := errors.Join(flag.Set("rapid.checks", "1"), flag.Set("rapid.seed", "1")); err != nil {
		panic(err)
	}
}

// usesCatalog says whether the CLI under test can run the catalog module.
func usesCatalog() bool { return acctest.Has(acctest.Functions) }

// The test is not parallel, because review and drift find the node in this process's environment.
func TestOneApplyIsEnoughAndEveryEditCanBeUndone(t *testing.T) {
	acctest.RequireCLI(t)
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	seen := newTally()
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorld(t, rt, seen)
		var d dealer
		for range stepsPerCase {
			w.take(d.next(w))
		}
	})
	seen.report(t)
}
