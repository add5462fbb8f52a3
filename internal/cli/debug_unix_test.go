//go:build unix

package cli

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
)

func TestDebugOutlivesItsReaderAndEachCLIAndStopsOnASignal(t *testing.T) {
	if os.Getenv("TEST_SERVE_DEBUG") != "" {
		os.Exit(Run(context.Background(), "test", []string{"-debug"}, os.Stdin, os.Stdout, os.Stderr))
	}
	acctest.RequireCLI(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	n := startNode(t)
	w, err := harness.NewWorkspace(t.TempDir(), "")
	must(err)
	must(os.WriteFile(w.Dir+"/main.tf", []byte(`terraform {
		required_providers { andyx = { source = "terraform.local/andyx/andyx" } }
	}
	resource "andyx_tenant" "x" { name = "x" }
	`+n.Provider()), 0o600))
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		debug := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		debug.Env = append(os.Environ(), "TEST_SERVE_DEBUG=1")
		stdout, err := debug.StdoutPipe()
		must(err)
		must(debug.Start())
		reattach := ""
		// This also reads the empty line after the variable, so that nothing is written to the closed pipe.
		for lines := bufio.NewScanner(stdout); lines.Scan() && reattach == ""; {
			_, reattach, _ = strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS=")
		}
		must(stdout.Close())
		for range 2 {
			plan := w.Command(t.Context(), "plan", "-no-color")
			plan.Env = append(plan.Env, "TF_REATTACH_PROVIDERS="+strings.Trim(reattach, "'"))
			if text, err := plan.CombinedOutput(); err != nil || !strings.Contains(string(text), "1 to add") {
				t.Fatalf("%v: %s", err, text)
			}
		}
		must(debug.Process.Signal(signal))
		must(debug.Wait())
	}
}
