package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/format"
)

// connect returns a client for the node that the ANDYX_ environment variables name.
func connect(cmd *cli.Command) (*client.Client, error) {
	headers, err := parseHeaders(cmd)
	if err != nil {
		return nil, err
	}
	return client.New(client.Options{Headers: headers, UserAgent: program + "/" + cmd.Root().Version})
}

// readAll reads each input file. No read can be cancelled, so an interrupt leaves it behind.
func readAll[File any](ctx context.Context, cmd *cli.Command, names []string, read func(string, io.Reader) (File, error)) ([]File, error) {
	files, done := make([]File, len(names)), make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < len(names) && err == nil; i++ {
			files[i], err = read(names[i], cmd.Reader)
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for the input: %w", ctx.Err())
	case err := <-done:
		return files, err
	}
}

// printResult returns the exit status as an error.
func printResult(cmd *cli.Command, text []byte, fails bool) error {
	if _, err := cmd.Writer.Write(text); err != nil || !fails {
		return err
	}
	return cli.Exit("", 2)
}

func usageError(cmd *cli.Command, err error) error {
	return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.FullName())
}

// exitStatus prints a command's error. A command that has printed its own result returns cli.Exit("", 2).
func exitStatus(err error, args []string, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[cli.ExitCoder](err); ok && exit.Error() == "" {
		return exit.ExitCode()
	}
	fmt.Fprintln(stderr, "Error:", format.Printable(hideStrayArguments(strings.TrimSpace(err.Error()+"\n"+client.Advice(err)), args)))
	return 1
}
