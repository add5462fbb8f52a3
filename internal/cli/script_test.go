package cli_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"

	"terraform-provider-andyx/internal/cli"
)

// run runs a command that must end with this status, and checks what it prints. "!" marks what it must not.
func (g *golden) run(status int, command string, fragments ...string) string {
	g.t.Helper()
	var stdout, stderr bytes.Buffer
	if got := cli.Run(g.t.Context(), "1.2.3", strings.Fields(command), strings.NewReader(""), &stdout, &stderr); got != status {
		g.t.Fatalf("%s: status %d, want %d:\n%.5000s%s", command, got, status, &stdout, &stderr)
	}
	unwrapped := strings.Join(strings.Fields(stdout.String()+stderr.String()), " ")
	for _, fragment := range fragments {
		if text, absent := strings.CutPrefix(fragment, "!"); strings.Contains(unwrapped, text) == absent {
			g.t.Errorf("%s: %q does not hold for:\n%.5000s%s", command, fragment, &stdout, &stderr)
		}
	}
	return stdout.String()
}

func (g *golden) save(name, text string) { g.node.Check(os.WriteFile(name, []byte(text), 0o600)) }

var printedBlocks = regexp.MustCompile(`add\s+the\s+following\s+to\s+"(.*)",\s+with\s+your\s+reason:\n((    .*\n)+)`)

// paste adds each printed block to the file that the text names.
func (g *golden) paste(text, reason string) {
	for _, match := range printedBlocks.FindAllStringSubmatch(text, -1) {
		old, err := os.ReadFile(match[1])
		g.node.Check(err)
		g.save(match[1], string(old)+"\n"+strings.ReplaceAll(match[2], `= ""`, `= "`+reason+`"`))
	}
}

// tokenReads lists the requests for tokens since the last call, by their level.
func (g *golden) tokenReads() map[string]int {
	reads := map[string]int{}
	for _, r := range g.node.Requests() {
		if level, _, isToken := strings.Cut(r.Path, "/tokens"); isToken {
			reads[strings.NewReplacer("/api/v3/tenants/", "", "products/", "", "components/", "").Replace(level)]++
		}
	}
	g.node.ResetRequests()
	return reads
}
