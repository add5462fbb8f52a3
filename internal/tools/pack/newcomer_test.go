package main

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/harness"
)

const repository = "../../.."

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
func applyQuickstart(t *testing.T, home, binary, config string) {
	t.Helper()
	endpoint, stop, err := harness.StartSandbox(t.Context(), binary)
	check(t, err)
	defer stop()
	cli, err := harness.FindCLI()
	check(t, err)
	w := harness.Workspace{CLI: cli, Dir: t.TempDir(), Env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "CHECKPOINT_DISABLE=1"}}
	w.Connect(endpoint, "admin", "admin")
	check(t, os.WriteFile(filepath.Join(w.Dir, "main.tf"), []byte(config), 0o600))
	output(t, w.Command(t.Context(), "init"))
	find(t, "5 added", output(t, w.Command(t.Context(), "apply", "-auto-approve", "-no-color")))
}

func TestInstallIsAllThatANewUserNeeds(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new user")
	// Go goes on using its own caches.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		t.Setenv(name, strings.TrimSpace(output(t, exec.Command("go", "env", name))))
	}
	t.Setenv("GOBIN", filepath.Join(home, "bin"))
	t.Setenv("HOME", home)
	block := find(t, `(?s)terraform \{.*version = "\d+\.\d+\.\d+".*\n\}\n`, runMake(t, "install"))

	quickstart, err := os.ReadFile(filepath.Join(repository, "examples/quickstart/main.tf"))
	check(t, err)
	config := strings.Replace(string(quickstart), find(t, `(?s)terraform \{.*?\n\}\n`, string(quickstart)), block, 1)
	applyQuickstart(t, home, filepath.Join(home, "bin", "terraform-provider-andyx"), config)
}

func TestThePackageExplainsItselfAndWorksAsItSays(t *testing.T) {
	archive, err := zip.OpenReader(strings.TrimSpace(runMake(t, "package", "DIST="+t.TempDir())))
	check(t, err)
	defer func() { check(t, archive.Close()) }()
	unpacked, home := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(unpacked, archive))
	name := archive.File[0].Name
	binary := filepath.Join(unpacked, name)

	version := find(t, `\d+\.\d+\.\d+`, output(t, exec.Command(binary, "--version")))
	if name != "terraform-provider-andyx_v"+version {
		t.Fatalf("version %s is in %s", version, name)
	}
	directory := find(t, `\.terraform\.d/plugins/\S+`, output(t, exec.Command(binary)))
	check(t, os.MkdirAll(filepath.Join(home, directory), 0o700))
	check(t, os.Link(binary, filepath.Join(home, directory, name)))
	quickstart, err := os.ReadFile(filepath.Join(unpacked, "examples/quickstart/main.tf"))
	check(t, err)
	applyQuickstart(t, home, binary, string(quickstart))

	if text, err := exec.Command(binary, "sandbx").CombinedOutput(); err == nil || !strings.Contains(string(text), `unknown command "sandbx"`) {
		t.Errorf("an unknown command gave %v: %s", err, text)
	}
}
