//go:build unix

package cli

import (
	"bytes"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

func TestASignalOrACrashEndsAWaitForInputWithNoVerdict(t *testing.T) {
	n, binary := startNode(t), acctest.NewRelease(t).Binary
	for _, command := range []string{"review", "drift"} {
		// SIGQUIT makes Go end the program as it does after a crash.
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT} {
			var stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -c 0 && exec "$@"`, "sh", binary, command, "-")
			cmd.Stderr = &stderr
			stdin, err := cmd.StdinPipe()
			n.Check(err)
			n.Check(cmd.Start())
			_, err = stdin.Write(bytes.Repeat([]byte(" "), 2<<20)) // more than a pipe holds, so the command is reading by now
			n.Check(err)
			n.Check(cmd.Process.Signal(signal))
			err = cmd.Wait()
			if status := cmd.ProcessState.ExitCode(); status == 0 || status == 2 || signal != syscall.SIGQUIT && status != 1 {
				t.Errorf("%s on %s: %v\n%.300s", command, signal, err, &stderr)
			}
		}
	}
}
