package client

import (
	"cmp"
	"context"
	"fmt"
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
	lockPoll        = 5 * time.Millisecond
	lockLogInterval = 5 * time.Second
	lockTimeout     = 10 * time.Minute
)

// writeLock admits one writer to a node from this machine. The operating system drops the file lock when
// its process dies, so the file is never stale and is never removed.
type writeLock struct {
	queue    chan struct{} // orders this process's writers, so that only one of them polls the file
	file     *flock.Flock
	activity *writeActivity
	holder   pidFile
	timeout  time.Duration // how long another process may hold the lock without progress

	// These belong to the head of the queue. They outlast its wait, so that all of the queue shares one timeout.
	lastWrite time.Time // the lock file's modification time
	idleSince time.Time // when this process first saw that time; zero until it has to wait
}

func newWriteLock(endpoint *url.URL) *writeLock {
	path := LockPath(endpoint)
	return &writeLock{
		queue: make(chan struct{}, 1),
		// Opened without O_CREATE, which Linux refuses on another user's file in /tmp.
		file:     flock.New(path, flock.SetFlag(os.O_RDONLY)),
		activity: newWriteActivity(path),
		holder:   pidFile(path + ".pid"),
		timeout:  lockTimeout,
	}
}

// LockPath is the lock file for a node. It ignores TMPDIR, which differs between users and between jobs.
// It must never change, or two versions of the provider could write at once.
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
	err := createShared(l.file.Path())
	if err == nil {
		err = l.wait(ctx)
	}
	if err != nil {
		<-l.queue
		return fmt.Errorf("taking the write lock %s: %w", l.file.Path(), err)
	}
	l.idleSince = time.Time{}
	l.holder.write()
	return nil
}

// wait polls until it has the file lock, or the holder has neither begun nor finished a write for the timeout.
func (l *writeLock) wait(ctx context.Context) error {
	logged := time.Now()
	for ctx.Err() == nil {
		if locked, err := l.file.TryLock(); locked || err != nil {
			return err
		}
		if at, _ := l.activity.read(); l.idleSince.IsZero() || !at.Equal(l.lastWrite) {
			l.lastWrite, l.idleSince = at, time.Now()
		}
		if time.Since(l.idleSince) >= l.timeout {
			return fmt.Errorf("%s holds it and has made no progress for %s. Resume or stop that process, then apply again. "+
				"Do not delete the lock file: two runs could then write at once", l.holder.describe(), l.timeout)
		}
		if time.Since(logged) >= lockLogInterval {
			logged = time.Now()
			tflog.Warn(ctx, "Waiting for another run on this machine to finish writing",
				map[string]any{"lock": l.file.Path(), "holder": l.holder.describe()})
		}
		time.Sleep(lockPoll)
	}
	return ctx.Err()
}

func (l *writeLock) release() error {
	defer func() { <-l.queue }()
	l.holder.remove()
	return l.file.Unlock()
}
