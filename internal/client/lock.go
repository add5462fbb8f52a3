package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-andyx/internal/andyx"
)

const (
	lockPoll     = 5 * time.Millisecond
	lockPatience = 5 * time.Second
)

// writeLock admits one writer to a node from this machine. The operating system drops the file lock when
// its process dies, so the file is never stale and is never removed.
type writeLock struct {
	queue chan struct{} // orders this process's writers, so that only one of them polls the file
	file  *flock.Flock
	mark  *mark
}

func newWriteLock(endpoint *url.URL) *writeLock {
	// Opened without O_CREATE, which Linux refuses on another user's file in /tmp.
	path := LockPath(endpoint)
	return &writeLock{make(chan struct{}, 1), flock.New(path, flock.SetFlag(os.O_RDONLY)), newMark(path)}
}

// LockPath is the lock file for a node. It ignores TMPDIR, which differs between users and between jobs.
func LockPath(endpoint *url.URL) string {
	dir := "/tmp"
	if runtime.GOOS == "windows" {
		dir = os.Getenv("ProgramData")
	}
	host := strings.TrimSuffix(strings.ToLower(endpoint.Hostname()), ".")
	if ip := net.ParseIP(host); ip.IsLoopback() || ip.IsUnspecified() {
		host = "localhost"
	}
	port := strings.TrimLeft(endpoint.Port(), "0")
	port = cmp.Or(port, map[string]string{"http": "80", "https": "443"}[endpoint.Scheme])
	return filepath.Join(dir, fmt.Sprintf("terraform-provider-andyx-%.200s-%s.lock", andyx.Escape(host), port))
}

func (l *writeLock) acquire(ctx context.Context) error {
	select {
	case l.queue <- struct{}{}:
	case <-ctx.Done():
		return fmt.Errorf("waiting for the write lock: %w", ctx.Err())
	}
	defer time.AfterFunc(lockPatience, func() {
		tflog.Warn(ctx, "Waiting for another run on this machine to finish writing", map[string]any{"lock": l.file.Path()})
	}).Stop()
	err := createShared(l.file.Path())
	if err == nil {
		_, err = l.file.TryLockContext(ctx, lockPoll)
	}
	if err != nil {
		<-l.queue
		return fmt.Errorf("taking the write lock %s: %w", l.file.Path(), err)
	}
	return nil
}

func (l *writeLock) release() error {
	defer func() { <-l.queue }()
	return l.file.Unlock()
}

// createShared makes the file appear already open to all, whatever the umask, so that a run killed
// at any point cannot lock another user out.
func createShared(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := errors.Join(draft.Chmod(0o666), draft.Close(), os.Chtimes(draft.Name(), time.Now(), unmarked)); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
