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
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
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
	lock := newWriteLock(endpoint)
	if err == nil {
		err = errors.Join(lock.acquire(context.Background()), lock.activity.setPending(true))
	}
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
	runtime.KeepAlive(lock) // or the garbage collector closes its file
}

func holdLock(t *testing.T, endpoint *url.URL, env ...string) (pid int, kill func()) {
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
	return cmd.Process.Pid, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

// unusedEndpoint names a lock of the test's own. Nothing connects to it.
func unusedEndpoint(t *testing.T) *url.URL {
	endpoint := &url.URL{Scheme: "http", Host: fmt.Sprintf("%s-%d.invalid", t.Name(), os.Getpid())}
	t.Cleanup(func() { _, _ = os.Remove(LockPath(endpoint)), os.Remove(LockPath(endpoint)+".pid") })
	return endpoint
}

func TestAKilledRunLeavesNoStaleLock(t *testing.T) {
	endpoint := unusedEndpoint(t)
	_, kill := holdLock(t, endpoint)
	lock := newWriteLock(endpoint)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := lock.acquire(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("while another run held the lock: got %v", err)
	}
	kill()
	if err := errors.Join(lock.acquire(t.Context()), lock.activity.awaitPending(t.Context(), 50*time.Millisecond), lock.release()); err != nil {
		t.Fatal(err)
	}
}

func TestAStuckHolderIsNamedAndTheWholeQueueFailsAfterOneTimeout(t *testing.T) {
	endpoint := unusedEndpoint(t)
	pid, kill := holdLock(t, endpoint)
	defer kill()
	holder := fmt.Sprint("process ", pid)
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		ctx, began := tflogtest.RootLogger(t.Context(), &log), time.Now()
		lock := newWriteLock(endpoint)
		lock.timeout = 2 * lockLogInterval
		var writers sync.WaitGroup
		for range 3 {
			writers.Go(func() {
				if err := lock.acquire(ctx); err == nil || !strings.Contains(err.Error(), holder+" holds it") {
					t.Errorf("got %v, want %s", err, holder)
				}
			})
		}
		writers.Wait()
		if waited := time.Since(began); waited != lock.timeout || !strings.Contains(log.String(), holder) {
			t.Errorf("waited %s and logged %q", waited, log.String())
		}
	})
}

func TestAHolderThatKeepsWritingIsWaitedFor(t *testing.T) {
	endpoint := unusedEndpoint(t)
	synctest.Test(t, func(t *testing.T) {
		holder, waiter := newWriteLock(endpoint), newWriteLock(endpoint)
		waiter.timeout = time.Second
		err := holder.acquire(t.Context())
		done := make(chan error, 1)
		go func() { done <- waiter.acquire(t.Context()) }()
		for range 5 {
			time.Sleep(waiter.timeout / 2)
			// The file system does not follow synctest's clock.
			err = errors.Join(err, os.Chtimes(LockPath(endpoint), time.Now(), time.Now()))
		}
		if err := errors.Join(err, holder.release(), <-done); err != nil {
			t.Fatal(err)
		}
		_ = waiter.release()
	})
}

func TestEveryVersionLocksTheSameFile(t *testing.T) {
	const want = "/tmp/terraform-provider-andyx-node.example-6540.lock"
	if got := LockPath(&url.URL{Scheme: "http", Host: "node.example:6540"}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASecondUserIsNotLockedOut(t *testing.T) {
	endpoint := unusedEndpoint(t)
	_, kill := holdLock(t, endpoint)
	kill()
	info, err := os.Stat(LockPath(endpoint))
	if err != nil || info.Mode().Perm() != 0o666 {
		t.Fatalf("under umask 077 the lock file is %v, %v", info, err)
	}
	if os.Geteuid() == 0 { // only root can go on to take it as someone else
		pid, kill := holdLock(t, endpoint, "LOCK_HOLDER_IS_NOBODY=1")
		defer kill()
		if got := newWriteLock(endpoint).holder.describe(); got != fmt.Sprint("process ", pid) {
			t.Errorf("the holder is %s, want %d", got, pid)
		}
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
