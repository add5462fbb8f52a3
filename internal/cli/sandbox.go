package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/sandbox"
)

func sandboxCommand() *cli.Command {
	return &cli.Command{
		Name:  "sandbox",
		Usage: "serve an in-memory node to test against",
		Description: `Serves the admin API of an in-memory Andy X node, and prints its URL.

The behavior "v3.0.0" is the released node, faults included. The behavior
"documented" is a node that does what the manual says.`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:6540", Usage: "listen on `ADDRESS`; a port alone means loopback, and 0 picks a free one"},
			&cli.StringFlag{Name: "behavior", Value: string(sandbox.Recorded), Usage: "the `NAME` of the behavior: v3.0.0 or documented"},
			&cli.DurationFlag{Name: "latency", Usage: "add `DURATION`, such as 20ms, to every request"},
		},
		Action: runSandbox,
	}
}

// runSandbox prints the node's URL as the first line of standard output, and serves until ctx is cancelled.
func runSandbox(ctx context.Context, cmd *cli.Command) error {
	opts := sandbox.Options{Behavior: sandbox.Behavior(cmd.String("behavior")), Latency: cmd.Duration("latency"), Log: cmd.ErrWriter, ForgetRequests: true}
	address, err := listenAddress(cmd.String("listen"))
	switch {
	case cmd.Args().Present():
		err = fmt.Errorf("unexpected argument %q", cmd.Args().First())
	case opts.Behavior != sandbox.Recorded && opts.Behavior != sandbox.Documented:
		err = fmt.Errorf("--behavior must be %s or %s, not %q", sandbox.Recorded, sandbox.Documented, opts.Behavior)
	case opts.Latency < 0:
		err = fmt.Errorf("--latency must not be negative, but is %s", opts.Latency)
	}
	if err != nil {
		return usageError(cmd, err)
	}

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w (choose another address with --listen; port 0 picks a free one)", err)
	}
	defer func() { _ = listener.Close() }()
	if _, err := fmt.Fprintf(cmd.Writer, "http://%s\n", listener.Addr()); err != nil {
		return fmt.Errorf("printing the URL: %w", err)
	}
	fmt.Fprintf(cmd.ErrWriter, "This is an in-memory Andy X node (behavior %s); nothing is saved.\n"+
		"Log in as admin:admin or readonly:readonly. Press Ctrl-C to stop.\n", opts.Behavior)

	server := &http.Server{Handler: sandbox.New(opts), ReadHeaderTimeout: time.Minute}
	// The state dies with the process, so no request is worth waiting for.
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// listenAddress reads a missing host as loopback, because the node's passwords are public.
func listenAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if !strings.Contains(text, ":") {
		port, err = text, nil
	}
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("--listen must be a port or host:port, not %q", text)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}
