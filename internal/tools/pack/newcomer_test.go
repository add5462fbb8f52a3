package main

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
)

const repository = "../../.."

var xdgVariables = []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, text)
	}
	return string(text)
}

func find(t *testing.T, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindString(text)
	if found == "" {
		t.Fatalf("%s is not in:\n%s", pattern, text)
	}
	return found
}

// runMake builds outside the checkout, and removes the build afterwards.
func runMake(t *testing.T, args ...string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "built")
	defer func() { check(t, os.Remove(binary)) }()
	return output(t, exec.Command("make", append(args, "--silent", "-C", repository, "BINARY="+binary)...))
}

// applyQuickstart has only a home to go on: no CLI configuration, and no checkout.
func applyQuickstart(t *testing.T, cli, binary, config string) {
	t.Helper()
	endpoint, stop, err := harness.StartSandbox(t.Context(), binary)
	check(t, err)
	defer stop()
	w := harness.Workspace{CLI: cli, Dir: t.TempDir(), Env: []string{"CHECKPOINT_DISABLE=1"}}
	for _, name := range append([]string{"HOME", "PATH"}, xdgVariables...) {
		if value := os.Getenv(name); value != "" {
			w.Env = append(w.Env, name+"="+value)
		}
	}
	w.Connect(endpoint, "admin", "admin")
	check(t, os.WriteFile(filepath.Join(w.Dir, "main.tf"), []byte(config), 0o600))
	output(t, w.Command(t.Context(), "init"))
	find(t, "5 added", output(t, w.Command(t.Context(), "apply", "-auto-approve", "-no-color")))
}

// newHome makes an empty home the user's, with only the given XDG variables, each a directory in it.
func newHome(t *testing.T, xdg ...string) string {
	t.Helper()
	// Go goes on using its own caches.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		t.Setenv(name, strings.TrimSpace(output(t, exec.Command("go", "env", name))))
	}
	home := filepath.Join(t.TempDir(), "new user")
	t.Setenv("GOBIN", filepath.Join(home, "bin"))
	t.Setenv("HOME", home)
	for _, name := range xdgVariables {
		t.Setenv(name, "")
	}
	for _, name := range xdg {
		t.Setenv(name, filepath.Join(home, name))
	}
	return home
}

func TestInstallIsAllThatANewUserNeedsAndChangesNoSearchPath(t *testing.T) {
	cli := acctest.RequireCLI(t)
	for name, user := range map[string]struct {
		xdg          []string
		earlierBuild bool // in ~/.terraform.d, where 0.1.0 put it
	}{
		"an empty home":            {},
		"XDG_CONFIG_HOME":          {xdg: xdgVariables[:1]},
		"both XDG variables":       {xdg: xdgVariables},
		"an earlier build":         {earlierBuild: true},
		"an earlier build and XDG": {xdg: xdgVariables, earlierBuild: true},
	} {
		t.Run(name, func(t *testing.T) {
			home := newHome(t, user.xdg...)
			legacy := filepath.Join(home, ".terraform.d")
			if user.earlierBuild {
				version := strings.TrimSpace(output(t, exec.Command("make", "--silent", "-C", repository, "version")))
				dir := filepath.Join(legacy, "plugins/terraform.local/andyx/andyx", version, runtime.GOOS+"_"+runtime.GOARCH)
				check(t, os.MkdirAll(dir, 0o700))
				check(t, os.WriteFile(filepath.Join(dir, "terraform-provider-andyx_v"+version), []byte("cannot run"), 0o600))
			}
			block := find(t, `(?s)terraform \{.*version = "\d+\.\d+\.\d+".*\n\}\n`, runMake(t, "install"))
			// OpenTofu reads its XDG configuration and credentials only while this directory is absent.
			if _, err := os.Stat(legacy); (err == nil) != user.earlierBuild {
				t.Fatalf("make install created or removed %s", legacy)
			}

			quickstart, err := os.ReadFile(filepath.Join(repository, "examples/quickstart/main.tf"))
			check(t, err)
			config := strings.Replace(string(quickstart), find(t, `(?s)terraform \{.*?\n\}\n`, string(quickstart)), block, 1)
			applyQuickstart(t, cli, filepath.Join(home, "bin", "terraform-provider-andyx"), config)
		})
	}
}

func TestThePackageExplainsItselfAndWorksAsItSays(t *testing.T) {
	cli := acctest.RequireCLI(t)
	archive, err := zip.OpenReader(strings.TrimSpace(runMake(t, "package", "DIST="+t.TempDir())))
	check(t, err)
	defer func() { check(t, archive.Close()) }()
	unpacked, home := t.TempDir(), newHome(t)
	check(t, os.CopyFS(unpacked, archive))
	name := archive.File[0].Name
	binary := filepath.Join(unpacked, name)

	version := find(t, `\d+\.\d+\.\d+`, output(t, exec.Command(binary, "--version")))
	if name != "terraform-provider-andyx_v"+version {
		t.Fatalf("version %s is in %s", version, name)
	}
	directory := find(t, regexp.QuoteMeta(home)+".+", output(t, exec.Command(binary)))
	if strings.Contains(directory, ".terraform.d") {
		t.Errorf("a new user is told to create %s", directory)
	}
	check(t, os.MkdirAll(directory, 0o700))
	check(t, os.Link(binary, filepath.Join(directory, name)))
	quickstart, err := os.ReadFile(filepath.Join(unpacked, "examples/quickstart/main.tf"))
	check(t, err)
	applyQuickstart(t, cli, binary, string(quickstart))

	if text, err := exec.Command(binary, "sandbx").CombinedOutput(); err == nil || !strings.Contains(string(text), `unknown command "sandbx"`) {
		t.Errorf("an unknown command gave %v: %s", err, text)
	}
}
