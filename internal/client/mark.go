package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// mark is what the processes of this machine tell each other through the lock file. Its size says that a
// write is in flight, which outlasts a run that is interrupted or killed; its time says when one last wrote.
type mark struct {
	path string

	mu      sync.Mutex
	seen    time.Time
	foreign bool // another process has written since othersWrote was last asked
}

// unmarked is the time of a new lock file, so that creating it does not read as a write.
var unmarked = time.Unix(0, 0)

func newMark(path string) *mark {
	m := &mark{path: path}
	m.seen, _ = m.read()
	return m
}

// read takes a file that is not there for one that nobody has marked.
func (m *mark) read() (at time.Time, inFlight bool) {
	info, err := os.Stat(m.path)
	if err != nil {
		return unmarked, false
	}
	return info.ModTime(), info.Size() > 0
}

// observe reports whether the file has changed since this process last looked.
func (m *mark) observe() bool {
	before := m.seen
	m.seen, _ = m.read()
	return !m.seen.Equal(before)
}

func (m *mark) othersWrote() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	wrote := m.observe() || m.foreign
	m.foreign = false
	return wrote
}

// set is for the holder of the lock.
func (m *mark) set(inFlight bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.foreign = m.observe() || m.foreign
	defer m.observe()
	dir, err := os.OpenRoot(filepath.Dir(m.path)) // so that no link leads out of the shared directory
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	file, err := dir.OpenFile(filepath.Base(m.path), os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return fmt.Errorf("every user of this machine must be able to write to the lock file: %w", err)
	}
	if inFlight {
		err = file.Truncate(1)
	}
	return errors.Join(err, file.Close())
}

// await gives a write that is marked as in flight the rest of its bound.
func (m *mark) await(ctx context.Context, bound time.Duration) error {
	at, inFlight := m.read()
	left := min(bound, bound-time.Since(at))
	if !inFlight || left <= 0 {
		return nil
	}
	tflog.Info(ctx, "Waiting for a write that was left unsettled")
	return sleep(ctx, left)
}
