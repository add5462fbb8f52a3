//go:build unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

func runInSandbox(t *testing.T, stdin string, command ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = Run(t.Context(), "test", append([]string{"sandbox", "--"}, command...), strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

func TestTheSandboxsCommandGetsNothingThatLeadsToAnotherNode(t *testing.T) {
	n := startNode(t)
	t.Setenv("ANDYX_CLIENT_KEY", "secret")
	_, stdout, stderr := runInSandbox(t, "", "sh", "-c", `echo "$ANDYX_ENDPOINT $ANDYX_USERNAME:$ANDYX_PASSWORD [$ANDYX_CLIENT_KEY] $ANDYX_MAX_RETRIES"`)
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+ admin:admin \[\] 0\n$`).MatchString(stdout) || strings.HasPrefix(stdout, n.Endpoint+" ") || stderr != "" {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}

func TestTheSandboxPassesOnItsCommandsArgumentsStreamsAndStatus(t *testing.T) {
	for _, c := range []struct {
		command        []string
		status         int
		stdout, stderr string
	}{
		{[]string{"printf", "[%s]", "", " a ", "--", "--help", "--listen"}, 0, "[][ a ][--][--help][--listen]", ""},
		{[]string{"sh", "-c", "cat; echo no >&2; exit 3"}, 3, "typed", "no\n"},
		{[]string{"sh", "-c", "kill -KILL $$"}, 137, "", ""},
		{[]string{"terraform test"}, 1, "", `"terraform test": executable file not found`},
		{nil, 1, "", `there is no command after "--"`},
	} {
		status, stdout, stderr := runInSandbox(t, "typed", c.command...)
		if status != c.status || stdout != c.stdout || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%q: got status %d, %q and %q", c.command, status, stdout, stderr)
		}
	}
}

func TestTheSandboxPassesASignalOnAndServesWhileItsCommandCleansUp(t *testing.T) {
	binary := acctest.NewRelease(t).Binary
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd := exec.CommandContext(t.Context(), binary, "sandbox", "--", "sh", "-c",
			`trap '"$0" export default && exit 7' INT TERM HUP; echo ready; for i in $(seq 200); do sleep 0.05; done`, binary)
		cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setsid: true} // away from any terminal
		pipe, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("the sandbox did not start", err)
		}
		stdout := bufio.NewReader(pipe)
		if _, err := stdout.ReadString('\n'); err != nil || cmd.Process.Signal(signal) != nil {
			t.Fatal("the command did not start", err)
		}
		rest, _ := io.ReadAll(stdout)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 7 || !strings.Contains(string(rest), "andyx_tenant") {
			t.Errorf("on %s: %v\n%s", signal, err, rest)
		}
	}
}
