//go:build unix

package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

const holderEnv = "LOCK_HOLDER_ENDPOINT"

// TestMain lets the test binary act as another run, which takes the lock and keeps it until its input ends.
func TestMain(m *testing.M) {
	endpoint, err := url.Parse(os.Getenv(holderEnv))
	if err != nil || endpoint.Host == "" {
		m.Run()
		return
	}
	syscall.Umask(0o077)
	if os.Getenv("LOCK_HOLDER_IS_NOBODY") != "" {
		err = syscall.Setuid(65534)
	}
	if lock := newWriteLock(endpoint); err == nil {
		err = errors.Join(lock.acquire(context.Background()), lock.mark.set(true))
	}
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func holdLock(t *testing.T, endpoint *url.URL, env ...string) (kill func()) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(append(os.Environ(), holderEnv+"="+endpoint.String()), env...)
	_, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the other run did not get the lock: %s", line)
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

// unusedEndpoint names a lock of the test's own. Nothing connects to it.
func unusedEndpoint(t *testing.T) *url.URL {
	endpoint := &url.URL{Scheme: "http", Host: fmt.Sprintf("%s-%d.invalid", t.Name(), os.Getpid())}
	t.Cleanup(func() { _ = os.Remove(LockPath(endpoint)) })
	return endpoint
}

func TestAKilledRunLeavesNoStaleLock(t *testing.T) {
	endpoint := unusedEndpoint(t)
	kill := holdLock(t, endpoint)
	lock := newWriteLock(endpoint)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := lock.acquire(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("while another run held the lock: got %v", err)
	}
	kill()
	if err := errors.Join(lock.acquire(t.Context()), lock.mark.await(t.Context(), 50*time.Millisecond), lock.release()); err != nil {
		t.Fatal(err)
	}
}

func TestASecondUserIsNotLockedOut(t *testing.T) {
	endpoint := unusedEndpoint(t)
	holdLock(t, endpoint)()
	info, err := os.Stat(LockPath(endpoint))
	if err != nil || info.Mode().Perm() != 0o666 {
		t.Fatalf("under umask 077 the lock file is %v, %v", info, err)
	}
	if os.Geteuid() == 0 { // only root can go on to take it as someone else
		holdLock(t, endpoint, "LOCK_HOLDER_IS_NOBODY=1")()
	}
}

func TestSpellingsOfOneNodeShareALock(t *testing.T) {
	path := func(text string) string {
		endpoint, err := parseEndpoint(text)
		if err != nil {
			t.Fatal(err)
		}
		return LockPath(endpoint)
	}
	for a, b := range map[string]string{
		"http://Node.example:80/prefix": "http://node.example./api/v3/",
		"https://node.example":          "https://node.example:443",
		"http://127.0.0.1:6540":         "http://localhost:6540",
		"http://[::1]:6540":             "http://localhost:6540",
	} {
		if path(a) != path(b) {
			t.Errorf("%s has %s, but %s has %s", a, path(a), b, path(b))
		}
	}
	if path("http://localhost:6540") == path("http://localhost:6542") {
		t.Error("two nodes share a lock")
	}
}
