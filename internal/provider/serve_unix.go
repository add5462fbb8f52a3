//go:build unix

package provider

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// waitForCLIExit returns once nobody reads standard output, which is a pipe to the CLI. Unlike the parent's
// process id, that also tells when a wrapper started the provider.
func waitForCLIExit() error {
	for ; ; time.Sleep(200 * time.Millisecond) {
		stdout := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}} // macOS reports nothing without an event
		if _, err := unix.Poll(stdout, 0); err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		if stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			return nil
		}
	}
}
