package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func run(ctx context.Context, args string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = Run(ctx, "1.2.3", strings.Fields(args), strings.NewReader(""), &out, &errs)
	return status, out.String(), errs.String()
}

// cancelled keeps a sandbox that starts by mistake from hanging the test.
func cancelled(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func startNode(t *testing.T) *acctest.Node { return startNodeLike(t, sandbox.Recorded) }

func startNodeLike(t *testing.T, behavior sandbox.Behavior) *acctest.Node {
	n := acctest.StartSandbox(t, behavior)
	t.Setenv("ANDYX_ENDPOINT", n.Endpoint)
	t.Setenv("ANDYX_USERNAME", "readonly")
	t.Setenv("ANDYX_PASSWORD", "readonly")
	t.Setenv("ANDYX_MAX_RETRIES", "0")
	return n
}

func TestEveryReleasedSpellingWorks(t *testing.T) {
	startNode(t)
	for want, spellings := range map[string][]string{
		"terraform-provider-andyx 1.2.3\n": {"version", "-version", "--version", "version x", "--version export"},
		"--plugin-dir":                     {"", "help", "-help", "--help", "-h", "help x", "--help x"},
		"ANDYX_ENDPOINT":                   {"export --help", "export -h", "export -help", "export default --help", "export help --help", "help export"},
		"--listen ADDRESS":                 {"sandbox --help", "sandbox -h", "sandbox -help", "sandbox --help x"},
		"http://127.0.0.1:":                {"sandbox -listen 0", "sandbox -listen=:0 -behavior documented -latency 1ms"},
		filepath.Join("1.2.3", runtime.GOOS+"_"+runtime.GOARCH) + "\n": {"--plugin-dir"},
	} {
		for _, args := range spellings {
			if status, stdout, stderr := run(cancelled(t), args); status != 0 || !strings.Contains(stdout, want) || strings.Contains(stderr, "Error") {
				t.Errorf("%q: got status %d, %q and %q, want %q", args, status, stdout, stderr, want)
			}
		}
	}
}

func TestAUsageErrorIsOneLineAndAPointerToHelp(t *testing.T) {
	for command, cases := range map[string]map[string]string{
		"":        {"sandbx": `unknown command "sandbx"`, "--all": "-all"},
		" export": {"--module module.a": "add --format imports", "--format imports --module catalog": "not the address of a module", "default --all": "-all", "/default": "a name is empty"},
		" sandbox --listen 0": {
			"--port 1": "-port", "help": `unexpected argument "help"`, "--behavior v2": "v3.0.0 or documented", "--debug": "-debug",
			"--latency -1s": "negative", "--latency soon": "-latency", "--listen nowhere": "host:port", "--listen 70000": "host:port",
		},
	} {
		pointer := "Run '" + program + strings.TrimSuffix(command, " --listen 0") + " --help' for usage\n"
		for args, want := range cases {
			status, stdout, stderr := run(cancelled(t), command+" "+args)
			line, rest, _ := strings.Cut(stderr, "\n")
			if status != 1 || stdout != "" || !strings.HasPrefix(line, "Error: ") || !strings.Contains(line, want) || rest != pointer {
				t.Errorf("%s %s: got status %d, %q and %q, want %q", command, args, status, stdout, stderr, want)
			}
		}
	}
}

func TestACommandCanSetItsStatusWithoutAnErrorLine(t *testing.T) {
	var stderr strings.Builder
	if status := exitStatus(cli.Exit("", 2), nil, &stderr); status != 2 || stderr.Len() > 0 {
		t.Errorf("got status %d and %q", status, &stderr)
	}
}

func TestExportTakesHelpAsAnID(t *testing.T) {
	startNode(t).Fill("help", "h")
	for _, id := range []string{"help", "h"} {
		if status, stdout, stderr := run(t.Context(), "export "+id); status != 0 || !strings.Contains(stdout, `resource "andyx_tenant" "`+id+`"`) {
			t.Errorf("%s: got status %d, %q and %q", id, status, stdout, stderr)
		}
	}
}

func TestAFailurePrintsNothingAndNamesTheCause(t *testing.T) {
	n := startNode(t)
	n.FillAsClientsDo()
	n.Inject(sandbox.Fault{Path: "/subscriptions$", Status: http.StatusBadGateway})
	for args, want := range map[string]string{
		"export":                     "failing or overloaded",
		"export default/none/orders": `product "default/none" does not exist`,
		"sandbox --listen " + strings.TrimPrefix(n.Endpoint, "http://"): "choose another address",
	} {
		if status, stdout, stderr := run(t.Context(), args); status != 1 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: got status %d, %q and %q, want %q", args, status, stdout, stderr, want)
		}
	}
}

func TestTheSandboxServesAtItsPrintedURLUntilCancelled(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stdout, pipe := io.Pipe()
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		status <- Run(ctx, "test", strings.Fields("sandbox --listen 0 --behavior documented"), nil, pipe, &stderr)
		_ = pipe.Close()
	}()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err, &stderr)
	}
	response, err := http.Get(strings.Replace(strings.TrimSpace(line), "//", "//admin:admin@", 1) + "/api/v3/node/version")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if body, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(body), "v3.1.0") {
		t.Errorf("got the version %q, %v", body, err)
	}
	stop()
	if got := <-status; got != 0 || !strings.Contains(stderr.String(), "admin:admin") {
		t.Errorf("got status %d and %q", got, &stderr)
	}
}

func TestAnAddressWithoutAHostMeansLoopback(t *testing.T) {
	for text, want := range map[string]string{
		sandboxCommand().String("listen"): "127.0.0.1:6540",
		"7000":                            "127.0.0.1:7000",
		":7000":                           "127.0.0.1:7000",
		"[::1]:7000":                      "[::1]:7000",
	} {
		if got, err := listenAddress(text); got != want || err != nil {
			t.Errorf("%q: got %s, %v, want %s", text, got, err, want)
		}
	}
}

func TestASecondPolicyIsRefusedAndTheFlagReplacesTheVariable(t *testing.T) {
	startNode(t)
	empty, strict := writeFile(t, ""), writeFile(t, `require "default" { token = true }`)
	for _, command := range []string{"review -", "drift -", "report"} {
		printed(t, 1, command+" --policy "+strict+" --policy "+empty, "-policy", "duplicate")
	}
	t.Setenv("ANDYX_POLICY_FILE", strict)
	printed(t, 0, "report --format json", "!is empty")
	printed(t, 0, "report --format json --policy "+empty, "is empty")
	t.Setenv("ANDYX_POLICY_FILE", empty)
	var stdout strings.Builder
	if Run(t.Context(), "1.2.3", []string{"report", "--policy", ""}, nil, &stdout, &stdout); !strings.Contains(stdout.String(), empty) {
		t.Errorf("an empty --policy switched the variable off:\n%s", &stdout)
	}
}

func TestAnUnquotedHeaderIsRefusedWithoutItsSecret(t *testing.T) {
	startNode(t)
	for _, command := range []string{"review", "drift", "report", "export"} {
		for _, header := range []string{"--header X-Key: Bearer", "--header X-Key:", "--header=X-Key:", "-header X-Key:Bearer", "--header X-Key"} {
			printed(t, 1, command+" "+header+" s3cret", "in quotes", "!s3cret")
		}
		printed(t, 1, command+" --header X-Key:Custom s3cret", "is hidden here", "!s3cret")
	}
	printed(t, 1, "report --header s3cret", "no colon", "!s3cret")
	printed(t, 0, "report --header X-Key:s3cret default", "!s3cret")
}
