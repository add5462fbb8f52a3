package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/provider"
)

// runAgainst runs a command with a sandbox as its node, and returns the command's exit status as an error.
func runAgainst(cmd *cli.Command, endpoint string, command []string) error {
	child := exec.Command(command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = cmd.Reader, cmd.Writer, cmd.ErrWriter
	child.Env = append([]string{provider.OptionQuietDestroy.Env() + "=true"}, os.Environ()...)
	for option, value := range map[client.Option]string{
		client.OptionEndpoint: endpoint, client.OptionUsername: "admin", client.OptionPassword: "admin",
		client.OptionCACertificate: "", client.OptionClientCertificate: "", client.OptionClientKey: "",
	} {
		child.Env = append(child.Env, option.Env()+"="+value) // the last of a name counts
	}

	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	if err := child.Start(); err != nil {
		return fmt.Errorf(`starting the command: %w; check the word after "--"`, err)
	}
	done := make(chan error, 1)
	go func() { done <- child.Wait() }()
	for {
		select {
		case received := <-signals:
			// Ctrl-C has reached the command already, and at a second interrupt Terraform stops without cleaning up.
			if received != os.Interrupt || !inForeground() {
				_ = child.Process.Signal(received) // it may just have ended
			}
		case err := <-done:
			return commandStatus(err)
		}
	}
}

// commandStatus counts a command that a signal killed as a shell does.
func commandStatus(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return cli.Exit("", 128+int(status.Signal()))
	}
	return cli.Exit("", exit.ExitCode())
}
