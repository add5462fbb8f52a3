package acctest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Release is the real binary, and a zip of it on a local server, for a workflow to install.
type Release struct{ Binary, URL, SHA256 string }

// NewRelease builds the binary. Linking takes seconds, so share one among subtests.
func NewRelease(t testing.TB) Release {
	t.Helper()
	const version = "0.0.1"
	binary := filepath.Join(t.TempDir(), "terraform-provider-andyx_v"+version)
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w -X main.version="+version, "-o", binary, "terraform-provider-andyx")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	content, readErr := os.ReadFile(binary)
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: filepath.Base(binary), Method: zip.Store})
	if err == nil {
		_, err = entry.Write(content)
	}
	if err := errors.Join(readErr, err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(packed.Bytes()) // the workflow checks the checksum
	}))
	t.Cleanup(server.Close)
	return Release{binary, server.URL, fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))}
}

// NeedsPrograms skips a test when a program is not on PATH. With CI=true it fails instead.
func NeedsPrograms(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			continue
		}
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is not on PATH, and CI must run this test", name)
		}
		t.Skipf("%s is not on PATH", name)
	}
}
