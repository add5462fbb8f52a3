package harness

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"strings"

	"terraform-provider-andyx/internal/client"
)

// Stop closes a server that stood in for a node.
func Stop(server *httptest.Server) {
	client.RemoveLock(server.URL)
	server.Close()
}

// StartSandbox runs a binary's sandbox command on a free port.
func StartSandbox(ctx context.Context, binary string) (endpoint string, stop func(), err error) {
	cmd := exec.CommandContext(ctx, binary, "sandbox", "--listen", "127.0.0.1:0")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return "", nil, fmt.Errorf("the sandbox did not start: %w", errors.Join(err, cmd.Wait()))
	}
	endpoint = strings.TrimSpace(line)
	return endpoint, func() {
		client.RemoveLock(endpoint)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, nil
}
