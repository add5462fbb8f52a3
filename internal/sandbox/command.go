package sandbox

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const usage = `Usage: terraform-provider-andyx sandbox [options]

Serves the admin API of an in-memory Andy X node, and prints its URL.

Options:
  --listen ADDRESS    Where to listen (default 127.0.0.1:6540). A port alone
                      means loopback, and port 0 picks a free one.
  --behavior NAME     "v3.0.0" (default) is the released node, faults included.
                      "documented" is a node that does what the manual says.
  --latency DURATION  Time added to every request, such as 20ms (default 0s).
`

const note = `This is an in-memory Andy X node (behavior %s); nothing is saved.
Log in as admin:admin or readonly:readonly. Press Ctrl-C to stop.
`

// Run is the sandbox command. It prints the node's URL as the first line of stdout, and serves until ctx is cancelled.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	address, opts, err := parseFlags(args)
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stdout, usage)
		return err
	}
	if err != nil {
		return fmt.Errorf("%w (see sandbox --help)", err)
	}

	listener, err := new(net.ListenConfig).Listen(context.WithoutCancel(ctx), "tcp", address)
	if err != nil {
		return fmt.Errorf("%w (choose another address with --listen; port 0 picks a free one)", err)
	}
	defer func() { _ = listener.Close() }()
	if _, err := fmt.Fprintf(stdout, "http://%s\n", listener.Addr()); err != nil {
		return fmt.Errorf("printing the URL: %w", err)
	}
	_, _ = fmt.Fprintf(stderr, note, opts.Behavior)

	opts.Log = stderr
	node := New(opts)
	node.forgetRequests = true
	server := &http.Server{Handler: node, ReadHeaderTimeout: time.Minute}
	// The state dies with the process, so no request is worth waiting for.
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func parseFlags(args []string) (string, Options, error) {
	flags := flag.NewFlagSet("sandbox", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	listen := flags.String("listen", "127.0.0.1:6540", "")
	behavior := flags.String("behavior", string(Recorded), "")
	latency := flags.Duration("latency", 0, "")
	err := flags.Parse(args)

	opts := Options{Behavior: Behavior(*behavior), Latency: *latency}
	switch {
	case err != nil:
		return "", opts, err
	case flags.NArg() > 0:
		return "", opts, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case opts.Behavior != Recorded && opts.Behavior != Documented:
		return "", opts, fmt.Errorf("--behavior must be %s or %s, not %q", Recorded, Documented, opts.Behavior)
	case opts.Latency < 0:
		return "", opts, fmt.Errorf("--latency must not be negative, but is %s", opts.Latency)
	}
	address, err := listenAddress(*listen)
	return address, opts, err
}

// listenAddress reads a missing host as loopback, because the node's passwords are public.
func listenAddress(text string) (string, error) {
	address := text
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", fmt.Errorf("--listen must be a port or host:port, not %q", text)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}
