//go:build unix

package provider_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const signalledProduct = `
resource "andyx_product" "it" {
  tenant_id = "default"
  name      = "shop"
}`

const signalledToken = `"andyx_token" "it" {
  scope_id  = "default"
  roles     = ["produce"]
  valid_for = "1h"
}`

// signalDuringWrite applies, calls send with the CLI's process id during the first POST to a route, and
// returns once the CLI and every process that it started have ended.
func signalDuringWrite(t *testing.T, n *acctest.Node, cli *acctest.CLI, route string, send func(pid int) error) {
	t.Helper()
	ended, inherited, err := os.Pipe()
	n.Check(err)
	defer func() { _ = ended.Close() }()
	apply := cli.Command(t.Context(), "apply", "-auto-approve")
	apply.SysProcAttr, apply.ExtraFiles = &syscall.SysProcAttr{Setpgid: true}, []*os.File{inherited}
	started, sent := make(chan int, 1), make(chan error, 1)
	n.Inject(sandbox.Fault{
		Method: http.MethodPost, Path: route, Times: 1, Delay: 100 * time.Millisecond,
		Before: func() { sent <- send(<-started) },
	})
	n.Check(apply.Start())
	started <- apply.Process.Pid
	n.Check(inherited.Close())
	_ = apply.Wait() // an interrupted apply may succeed or fail
	n.Check(ended.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(ended); err != nil {
		_ = syscall.Kill(-apply.Process.Pid, syscall.SIGKILL)
		t.Fatalf("the provider outlived the CLI: %v", err)
	}
	if len(sent) == 0 {
		t.Fatal("the apply never wrote")
	}
	n.Check(<-sent)
}

func TestSIGTERMToTheProcessGroupKeepsWhatWasWritten(t *testing.T) {
	for address, c := range map[string]struct {
		config string
		tokens int
	}{"andyx_product.it": {signalledProduct, 0}, "andyx_token.it": {"resource " + signalledToken, 1}} {
		t.Run(address, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			cli := acctest.NewCLI(t, n).Configure(c.config)
			signalDuringWrite(t, n, cli, "", func(pid int) error { return syscall.Kill(-pid, syscall.SIGTERM) })
			_, saved := cli.State()[address]
			equal(t, "it is in the state", saved, true)
			cli.Apply().OK()
			equal(t, "live tokens", len(n.ActiveKeys("default")), c.tokens)
		})
	}
}

func killCLI(pid int) error { return syscall.Kill(pid, syscall.SIGKILL) }

func TestAProviderBehindAWrapperDoesNotOutliveAKilledCLI(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(signalledProduct)
	self, err := os.Executable()
	n.Check(err)
	plugins := t.TempDir()
	n.Check(os.WriteFile(filepath.Join(plugins, "terraform-provider-andyx"), fmt.Appendf(nil, "#!/bin/sh\n%q\nexit $?\n", self), 0o700))
	cli.Write("cli.tfrc", harness.Override(plugins))
	signalDuringWrite(t, n, cli, "", killCLI)
}

func TestAKilledCLILeavesNoProviderAndNoEphemeralToken(t *testing.T) {
	acctest.Needs(t, acctest.Ephemeral)
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure("ephemeral "+signalledToken, `
resource "andyx_product" "it" {
  tenant_id = "default"
  name      = "shop"
  lifecycle {
    precondition {
      condition     = ephemeral.andyx_token.it.key != ""
      error_message = "The token is open during the write."
    }
  }
}`)
	signalDuringWrite(t, n, cli, "/shop$", killCLI)
	equal(t, "live tokens", len(n.ActiveKeys("default")), 0)
}
