package client

import (
	"errors"
	"net/http"
	"os"
	"time"
)

// ErrHalted is a write that was not sent, because of an earlier CrashError.
var ErrHalted = errors.New("the node answered an earlier write with 500, so this run sends no more writes; " +
	`follow "After an empty 500" in the Faults guide before you apply again`)

// CrashError is the outcome of the operation in which the node answered a write with an empty 500 that no known
// quirk explains. The failed insert may still be in the node's memory, where the next write would store it
// damaged. A run gets at most one, and every later write fails with ErrHalted.
type CrashError struct {
	// Completed says that the node holds all that the operation was to write, despite the 500.
	Completed bool
	error
}

func (e *CrashError) Unwrap() error { return e.error }

const recovery = "The node most often fails like this when two writes arrive at once, for example from a run on another machine, or from a client " +
	"that creates an object as it connects. The next write can now damage the node, so this run sends no more. " +
	"Before you apply again:\n\n" +
	"  1. Stop every writer: other applies, and clients that create objects.\n" +
	"  2. Look for damage: run terraform-provider-andyx drift on your states.\n" +
	"  3. Repair any damage, as the guide \"Faults\" describes. A node\n" +
	"     with a damaged topic does not start.\n" +
	"  4. Restart the node.\n" +
	"  5. Only then plan and apply again."

// crashed reports an exception in the node. A 500 with a body comes from a gateway.
func (a answer) crashed() bool {
	return a.status() == http.StatusInternalServerError && len(a.body) == 0
}

// halt stops the writes of this client, and of the others that are running on this machine: each alias of the
// provider is a process of its own. They learn of it from the modification time of a file beside the lock.
// Only the holder of the write lock uses it.
type halt struct {
	path    string
	atStart time.Time
	cause   error // the request of this client that caused it
}

func newHalt(lockPath string) *halt {
	h := &halt{path: lockPath + ".halt"}
	h.atStart = h.modified()
	return h
}

func (h *halt) modified() time.Time {
	info, err := os.Stat(h.path)
	if err != nil {
		return neverWritten
	}
	return info.ModTime()
}

func (h *halt) active() bool { return h.cause != nil || !h.modified().Equal(h.atStart) }

func (h *halt) begin(cause error) error {
	h.cause = cause
	if err := createShared(h.path); err != nil {
		return err
	}
	file, err := openTruncated(h.path)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(1), file.Close())
}
