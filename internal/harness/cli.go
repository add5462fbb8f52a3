// Package harness runs the real CLI against a local build of the provider, for the tests, the demo and
// the benchmark. It touches nothing in the user's home.
package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Requirements is the block that every configuration starts with.
const Requirements = `terraform {
  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}
`

// FindCLI returns TF_ACC_TERRAFORM_PATH, or else the terraform or tofu on PATH.
func FindCLI() (string, error) {
	if chosen := os.Getenv("TF_ACC_TERRAFORM_PATH"); chosen != "" {
		return exec.LookPath(chosen)
	}
	for _, name := range []string{"terraform", "tofu"} {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH. Install one of them:\n" +
		"  Terraform: https://developer.hashicorp.com/terraform/install\n" +
		"  OpenTofu:  https://opentofu.org/docs/intro/install/")
}

// Workspace is a directory in which the CLI runs.
type Workspace struct {
	CLI, Dir string
	Env      []string
}

// NewWorkspace runs the CLI in dir, with config as its whole CLI configuration. The user's own TF_ and
// ANDYX_ variables are left out, so that nothing can lead it to a real node.
func NewWorkspace(dir, config string) (*Workspace, error) {
	cli, err := FindCLI()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "cli.tfrc")
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TF_") || strings.HasPrefix(entry, "ANDYX_")
	})
	env = append(env, "TF_CLI_CONFIG_FILE="+file, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0")
	return &Workspace{cli, dir, env}, os.WriteFile(file, []byte(config), 0o600)
}

// Override is a CLI configuration that takes the provider straight from a directory, with no init.
func Override(pluginDir string) string {
	return fmt.Sprintf("provider_installation {\n  dev_overrides {\n    \"terraform.local/andyx/andyx\" = %s\n  }\n}\n",
		strconv.Quote(pluginDir))
}

// Connect gives the provider a node through the environment.
func (w *Workspace) Connect(endpoint, username, password string) {
	w.Env = append(w.Env, "ANDYX_ENDPOINT="+endpoint, "ANDYX_USERNAME="+username, "ANDYX_PASSWORD="+password)
}

// Command prepares one call of the CLI. When ctx ends, the CLI is interrupted as by Ctrl-C.
func (w *Workspace) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.CLI, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}
