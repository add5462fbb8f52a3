package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// writeActivity is what the processes of this machine tell each other through the lock file. Its size says
// that a write is pending, which outlasts a run that is interrupted or killed; its modification time says when
// one last wrote. Its bytes are never read or written: Windows refuses that under a lock.
type writeActivity struct {
	path string

	mu          sync.Mutex
	seen        time.Time
	seenPending bool
	foreign     bool // another process has written since ifOthersWrote was last called
}

// neverWritten is the time of a new lock file, so that creating it does not read as a write.
var neverWritten = time.Unix(0, 0)

func newWriteActivity(path string) *writeActivity {
	a := &writeActivity{path: path}
	a.observe()
	return a
}

// read takes a file that is not there for one under which nobody has written.
func (a *writeActivity) read() (at time.Time, pending bool) {
	info, err := os.Stat(a.path)
	if err != nil {
		return neverWritten, false
	}
	return info.ModTime(), info.Size() > 0
}

// observe reports whether the file has changed since this process last looked.
func (a *writeActivity) observe() bool {
	before, wasPending := a.seen, a.seenPending
	a.seen, a.seenPending = a.read()
	// A write can begin and end within one tick of the file's clock, and what was read in between is stale.
	return !a.seen.Equal(before) || a.seenPending != wasPending
}

// ifOthersWrote calls forget under the mutex, so that no other reader passes before it has returned.
func (a *writeActivity) ifOthersWrote(forget func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.observe() || a.foreign {
		forget()
	}
	a.foreign = false
}

// setPending is for the holder of the lock.
func (a *writeActivity) setPending(pending bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.foreign = a.observe() || a.foreign
	defer a.observe()
	file, err := openTruncated(a.path)
	if err != nil {
		return fmt.Errorf("every user of this machine must be able to write to the lock file: %w", err)
	}
	if pending {
		err = file.Truncate(1)
	}
	return errors.Join(err, file.Close())
}

// awaitPending gives a pending write the rest of its bound.
func (a *writeActivity) awaitPending(ctx context.Context, bound time.Duration) error {
	at, pending := a.read()
	left := min(bound, bound-time.Since(at))
	if !pending || left <= 0 {
		return nil
	}
	tflog.Info(ctx, "Waiting for a pending write to finish")
	return sleep(ctx, left)
}
