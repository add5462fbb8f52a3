// Command demo applies the quickstart to a sandbox with the real CLI. It shows drift being caught, a harmless
// change passing, and a loss being stopped and then accepted. It takes the path of the provider's binary, and runs
// from the root of the repository.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"github.com/mattn/go-isatty"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/provider"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[len(os.Args)-1])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary string) error {
	dir, err := os.MkdirTemp("", "andyx-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	w, err := prepare(dir, binary)
	if err != nil {
		return err
	}
	endpoint, stop, err := harness.StartSandbox(ctx, binary)
	if err != nil {
		return err
	}
	defer stop()
	w.Connect(endpoint, "admin", "admin")

	heading("Apply examples/quickstart to a sandbox at " + endpoint)
	if _, err := quietly(ctx, w, "init"); err != nil {
		return err
	}
	if err := show(ctx, w, 0, "apply", "-auto-approve"); err != nil {
		return err
	}

	heading("The output above is what the topic inherits. Now someone gives its component a hard TTL of one hour, by hand")
	route, policy := harness.Route("default/shop/orders")+"/retentions", `{"name":"oops","type":"HARD_TTL","timeToLiveInMinutes":60}`
	fmt.Printf("POST /api/v3%s %s\n", route, policy)
	node := harness.RawClient{Endpoint: endpoint, Username: "admin", Password: "admin"}
	if _, err := node.Must(http.MethodPost, route, policy); err != nil {
		return err
	}

	heading("The drift command compares the state with the node, and says what that change does")
	fmt.Printf("$ %s state pull | %s drift\n\n", filepath.Base(w.CLI), filepath.Base(binary))
	if err := pipe(ctx, w, []string{"state", "pull"}, binary, 2, "drift"); err != nil {
		return err
	}
	if err := passHarmlessChange(ctx, w, binary); err != nil {
		return err
	}
	if err := stopAndAccept(ctx, w, node, binary); err != nil {
		return err
	}
	heading("One apply was enough: the next plan is empty")
	if _, err := quietly(ctx, w, "plan", "-detailed-exitcode"); err != nil {
		return err
	}
	fmt.Printf("$ %s plan -detailed-exitcode ends with 0\n", filepath.Base(w.CLI))
	heading("Done: stopping the sandbox and removing the working directory")
	return nil
}

// prepare copies the quickstart to dir, with the provider in a mirror beside it.
func prepare(dir, binary string) (*harness.Workspace, error) {
	mirror := filepath.Join(dir, "mirror")
	w, err := harness.NewWorkspace(dir, fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %s }\n}\n", strconv.Quote(mirror)))
	if err != nil {
		return nil, err
	}
	plugins := filepath.Join(mirror, provider.Address, "0.0.1", runtime.GOOS+"_"+runtime.GOARCH)
	return w, errors.Join(
		os.MkdirAll(plugins, 0o700),
		copyFile(binary, filepath.Join(plugins, filepath.Base(binary))),
		copyFile("examples/quickstart/main.tf", filepath.Join(dir, "main.tf")))
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o700)
}

func heading(text string) { fmt.Printf("\n==> %s\n\n", text) }

func show(ctx context.Context, w *harness.Workspace, wantStatus int, args ...string) error {
	if !isatty.IsTerminal(os.Stdout.Fd()) {
		args = append(args, "-no-color")
	}
	return expect(w.Command(ctx, args...), wantStatus)
}

// pipe gives what the CLI prints to one of the binary's commands.
func pipe(ctx context.Context, w *harness.Workspace, cliArgs []string, binary string, wantStatus int, args ...string) error {
	input, err := quietly(ctx, w, cliArgs...)
	if err != nil {
		return err
	}
	binary, err = filepath.Abs(binary)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = w.Dir, w.Env, bytes.NewReader(input)
	return expect(cmd, wantStatus)
}

func expect(cmd *exec.Cmd, wantStatus int) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != wantStatus {
		return errors.Join(fmt.Errorf("%s should have ended with status %d", cmd.Args[1], wantStatus), err)
	}
	return nil
}

// quietly returns what the CLI printed, and shows only its errors.
func quietly(ctx context.Context, w *harness.Workspace, args ...string) ([]byte, error) {
	cmd := w.Command(ctx, args...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", args[0], err)
	}
	return output, nil
}
