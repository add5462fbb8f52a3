// Package acctest is what the tests share: a node to run against, and the real CLI.
package acctest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/provider"
)

const liveEnv = "ACCTEST_LIVE"

// ClockEnv gives the provider under test a fixed time, in RFC 3339.
const ClockEnv = "ACCTEST_NOW"

// ShortTimeouts keeps tests that run into a bound short. PendingWrite stays long enough for a busy machine, and Grace
// is so long that no test depends on how fast a write is.
var ShortTimeouts = client.Timeouts{
	RetryWait: 2 * time.Millisecond, PendingWrite: time.Second, ReadBack: 30 * time.Millisecond, Delete: 3 * time.Second, Grace: 30 * time.Second,
}

// Live reports whether the tests run against the node in ANDYX_ENDPOINT instead of a sandbox.
func Live() bool { return os.Getenv(liveEnv) != "" }

// NewProvider is the provider as the tests run it.
func NewProvider() *provider.Provider {
	p := provider.New("test")
	if !Live() {
		p.Timeouts, p.CloseTimeout = ShortTimeouts, ShortTimeouts.Grace
	}
	if now, err := time.Parse(time.RFC3339, os.Getenv(ClockEnv)); err == nil {
		p.Now = func() time.Time { return now }
	}
	return p
}

// servesProvider says that Main is the package's TestMain.
var servesProvider bool

// Main is TestMain for a package whose tests run the CLI. The CLI starts the test binary itself as the
// provider, so each run is a process of its own, under the race detector when the tests are.
func Main(m *testing.M) {
	servesProvider = true
	var err error
	if provider.StartedByCLI() {
		err = provider.Serve(NewProvider())
		if err == nil {
			return
		}
	} else {
		err = prepareEnvironment()
		if err == nil {
			m.Run()
			return
		}
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func prepareEnvironment() error {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "ANDYX_") && !Live() {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	settings := map[string]string{
		"TF_ACC": "", "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.DevNull,
		"GORACE": "halt_on_error=1 atexit_sleep_ms=0",
		"GOGC":   "400", // the CLI and the provider end too soon to need their memory back
	}
	// Without TF_ACC, terraform-plugin-testing skips its tests instead of downloading a CLI.
	if cli, err := harness.FindCLI(); err == nil {
		settings["TF_ACC"], settings["TF_ACC_TERRAFORM_PATH"] = "1", cli
	}
	if IsOpenTofu() {
		settings["TF_ACC_PROVIDER_HOST"], settings["TF_ACC_PROVIDER_NAMESPACE"] = "registry.opentofu.org", "hashicorp"
	}
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// IsOpenTofu reports whether the CLI under test is OpenTofu.
func IsOpenTofu() bool {
	cli, _ := harness.FindCLI()
	return strings.HasPrefix(filepath.Base(cli), "tofu")
}

// SeedProperties makes a package's property tests quick and repeatable, unless the command line says otherwise.
// Call it from init, once rapid has declared its flags.
func SeedProperties(checks int) {
	if checks < 5 {
		panic("rapid runs a fifth of the checks under -short, and would pass with none")
	}
	if err := errors.Join(flag.Set("rapid.checks", strconv.Itoa(checks)), flag.Set("rapid.seed", "1")); err != nil {
		panic(err)
	}
}
