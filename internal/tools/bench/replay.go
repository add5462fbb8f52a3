//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// replay repeats the reads with a bare client. That runs in a process of its own, as the commands do: inside the
// sandbox's process it would not have to compete with it for the cores.
func replay(endpoint string, requests []sandbox.Request) error {
	var routes strings.Builder
	for _, request := range requests {
		fmt.Fprintln(&routes, strings.TrimPrefix(request.Path, "/api/v3"))
	}
	cmd := exec.Command(os.Args[0], replayArg, endpoint)
	cmd.Stdin, cmd.Stderr = strings.NewReader(routes.String()), os.Stderr
	return cmd.Run()
}

// readRoutes is that process. It reads each route that standard input names.
func readRoutes(endpoint string) error {
	const atOnce = 8 // as in the commands
	raw := harness.RawClient{
		Endpoint: endpoint, Username: "readonly", Password: "readonly",
		Client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: atOnce}},
	}
	var group errgroup.Group
	group.SetLimit(atOnce)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		route := lines.Text()
		group.Go(func() error {
			_, err := raw.Must(http.MethodGet, route, "")
			return err
		})
	}
	return errors.Join(group.Wait(), lines.Err())
}
