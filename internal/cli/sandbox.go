package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/sandbox"
)

func sandboxCommand() *cli.Command {
	return &cli.Command{
		Name:      "sandbox",
		Usage:     "serve an in-memory node to test against",
		ArgsUsage: "[-- COMMAND...]",
		Description: `Serves the admin API of an in-memory Andy X node, and prints its URL.

With a command, as in "sandbox -- terraform test", it runs the command against
a node of its own, and exits with the command's status. It sets ANDYX_ENDPOINT,
ANDYX_USERNAME and ANDYX_PASSWORD for it, in place of any that are set. An
endpoint in a provider block still wins, so leave that out of a test.
ANDYX_QUIET_DESTROY=false brings back the warnings about what a plan destroys.

The behavior "v3.0.0" is the released node, faults included. The behavior
"documented" is a node that does what the manual says. It frees the name of a
deleted object, so that each test file starts with an empty node.`,
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "listen", Usage: "listen on `ADDRESS`; a port alone means loopback, and 0 picks a free one",
				Value: "127.0.0.1:6540", DefaultText: "127.0.0.1:6540, or 0 with a command",
			},
			&cli.StringFlag{
				Name: "behavior", Usage: "the `NAME` of the behavior: v3.0.0 or documented",
				Value: string(sandbox.Recorded), DefaultText: "v3.0.0, or documented with a command",
			},
			&cli.DurationFlag{Name: "latency", Usage: "add `DURATION`, such as 20ms, to every request"},
		},
		Action: runSandbox,
	}
}

// runSandbox serves for as long as its command runs. Without one, it prints the node's URL as the first line of
// standard output, and serves until ctx is cancelled.
func runSandbox(ctx context.Context, cmd *cli.Command) error {
	var command []string
	typed := cmd.Root().Args().Slice() // cmd's own arguments no longer show the "--"
	dashes := slices.Index(typed, "--")
	listen, behavior := cmd.String("listen"), sandbox.Behavior(cmd.String("behavior"))
	if dashes >= 0 {
		command = typed[dashes+1:]
		if !cmd.IsSet("listen") {
			listen = "0"
		}
		if !cmd.IsSet("behavior") {
			behavior = sandbox.Documented
		}
	}
	opts := sandbox.Options{Behavior: behavior, Latency: cmd.Duration("latency"), Log: cmd.ErrWriter, ForgetRequests: true}
	address, err := listenAddress(listen)
	switch {
	case cmd.NArg() > len(command):
		err = fmt.Errorf(`unexpected argument %q; put "--" before a command`, cmd.Args().First())
	case dashes >= 0 && len(command) == 0:
		err = errors.New(`there is no command after "--"; name one, as in "sandbox -- terraform test"`)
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
	endpoint := "http://" + listener.Addr().String()
	server := &http.Server{Handler: sandbox.New(opts), ReadHeaderTimeout: time.Minute}
	if command != nil {
		// An interrupt does not stop the node, because the command needs it to clean up.
		go func() { _ = server.Serve(listener) }()
		defer func() { _ = server.Close() }()
		defer client.RemoveLock(endpoint)
		return runAgainst(cmd, endpoint, command)
	}

	if _, err := fmt.Fprintln(cmd.Writer, endpoint); err != nil {
		return fmt.Errorf("printing the URL: %w", err)
	}
	fmt.Fprintf(cmd.ErrWriter, "This is an in-memory Andy X node (behavior %s); nothing is saved.\n"+
		"Log in as admin:admin or readonly:readonly. Press Ctrl-C to stop.\n", opts.Behavior)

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
