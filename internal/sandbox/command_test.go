package sandbox

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestCommandServesAtItsPrintedURLUntilCancelled(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stdout, pipe := io.Pipe()
	var stderr strings.Builder
	result := make(chan error, 1)
	go func() {
		result <- Run(ctx, []string{"--listen", "0", "--behavior", "documented"}, pipe, &stderr)
		_ = pipe.Close()
	}()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil || !strings.HasPrefix(line, "http://127.0.0.1:") {
		t.Fatalf("got the line %q, %v", line, err)
	}

	f := &fixture{t: t, url: strings.TrimSpace(line), client: &http.Client{Transport: &http.Transport{}}}
	f.wantRead("/api/v3/node/version", "v3.1.0")
	stop()
	must(t, <-result)
	if !strings.Contains(stderr.String(), "admin:admin") {
		t.Errorf("the note %q lacks the credentials", stderr.String())
	}
}

func TestCommandPrintsHelpToStdout(t *testing.T) {
	var stdout, stderr strings.Builder
	must(t, Run(t.Context(), []string{"--help"}, &stdout, &stderr))
	if !strings.Contains(stdout.String(), "--listen") || stderr.Len() > 0 {
		t.Errorf("got stdout %q and stderr %q", stdout.String(), stderr.String())
	}
}

func TestCommandSaysWhatIsWrongWithItsArguments(t *testing.T) {
	busy := strings.TrimPrefix(serve(t, Options{}).url, "http://")
	ctx, stop := context.WithCancel(t.Context())
	stop() // so that arguments that are wrongly accepted cannot hang the test
	for args, want := range map[string]string{
		"--port 1":         "-port",
		"stray":            `unexpected argument "stray"`,
		"--behavior v2":    "v3.0.0 or documented",
		"--latency -1s":    "negative",
		"--latency soon":   "-latency",
		"--listen nowhere": "host:port",
		"--listen 70000":   "host:port",
		"--listen " + busy: "choose another address",
	} {
		args := append([]string{"--listen", "0"}, strings.Fields(args)...)
		if err := Run(ctx, args, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to hold %q", args, err, want)
		}
	}
}

func TestAnAddressWithoutAHostMeansLoopback(t *testing.T) {
	for args, want := range map[string]string{
		"":                    "127.0.0.1:6540",
		"--listen 7000":       "127.0.0.1:7000",
		"--listen :7000":      "127.0.0.1:7000",
		"--listen [::1]:7000": "[::1]:7000",
	} {
		if got, _, err := parseFlags(strings.Fields(args)); got != want || err != nil {
			t.Errorf("%q: got %s, %v, want %s", args, got, err, want)
		}
	}
}

func TestALongRunningNodeKeepsNoRequestLog(t *testing.T) {
	f := direct(t, Options{})
	f.forgetRequests = true
	f.want(get, tenants, "", 200)
	if got := f.Requests(); len(got) > 0 {
		t.Errorf("kept %v", got)
	}
}
