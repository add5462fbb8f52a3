package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/client"
)

// showProgress counts the node's answers on standard error, if that is a terminal and the reading takes a while.
// stop clears the line, and may be called again.
func showProgress(cmd *cli.Command, node *client.Client) (stop func()) {
	const after, every, clearLine = 2 * time.Second, 200 * time.Millisecond, "\r%60s\r"
	if !isTerminal(cmd.ErrWriter) {
		return func() {}
	}
	done := make(chan struct{})
	var printer sync.WaitGroup
	printer.Go(func() {
		for wait := after; ; wait = every {
			select {
			case <-time.After(wait):
				fmt.Fprintf(cmd.ErrWriter, "\rReading the node: %d requests so far", node.Reads())
			case <-done:
				if wait == every {
					fmt.Fprintf(cmd.ErrWriter, clearLine, "")
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		printer.Wait()
	})
}
