package cli

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

func TestEveryReplacementOfALiveTokenIsARevocation(t *testing.T) {
	n := startNode(t)
	config := func(version, expiry string) string {
		text := tenantHCL("authorization_enabled = true") + `resource "terraform_data" "version" { input = "VERSION" }`
		for name, arguments := range map[string]string{
			"triggered": "valid_for = \"9d\"\nlifecycle { replace_triggered_by = [terraform_data.version] }",
			"fixed":     "expires_at = \"" + expiry + "\"\nrotation_triggers = { v = \"VERSION\" }",
			"kept":      "valid_for = \"9d\"\nkeep_previous = true\nrotate_before = \"1d\"\nrotation_triggers = { v = \"VERSION\" }",
			"described": "valid_for = \"9d\"\ndescription = sensitive(\"hush-VERSION\")",
		} {
			text += "\nresource \"andyx_token\" \"" + name + "\" {\nscope_id = andyx_tenant.prod.id\nroles = [\"produce\"]\n" + arguments + "\n}"
		}
		return strings.ReplaceAll(text, "VERSION", version)
	}
	cli := team(t, n, config("1", "2098-01-01T00:00:00Z"))
	n.Fill("prod/p/c/t")
	plan, planned := savePlan(cli.Configure(config("2", "2099-01-01T00:00:00Z")))
	planned.Warns("[token-revoked]", "change to its description")
	// Terraform shows no warning of a provider about a replacement by replace_triggered_by.
	if got := strings.Count(fmt.Sprint(planned.Warnings), "[token-revoked]"); got != 3 {
		t.Errorf("the provider takes %d tokens to be revoked: %v", got, planned.Warnings)
	}
	found := decode(t, printed(t, 2, "review --format json "+plan, "!hush", `"sensitive": true`)).Findings
	if len(found) != 4 || slices.ContainsFunc(found, func(f findingJSON) bool { return f.Rule != "token-revoked" }) {
		t.Errorf("found %+v", found)
	}
	printed(t, 2, "review "+plan, "!hush", "the current token is revoked at once")
	cli.Setenv("ANDYX_POLICY_FILE", writeFile(t, ""))
	cli.Plan().Fails("[token-revoked]", `"triggered"`)
}

func TestThePrintedCommandsRevokeAnUndeclaredToken(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL("authorization_enabled = true"))
	n.Fill("prod/p/c/t")
	key := n.IssueToken("prod", `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"],"description":"by hand"}`)

	imported := acctest.NewCLI(t, n).Configure("import {\nto = andyx_token.it\nid = \"prod/"+key+"\"\n}",
		"resource \"andyx_token\" \"it\" {\nscope_id = \"prod\"\nroles = [\"produce\"]\nexpires_at = \"2099-01-01T00:00:00Z\"\n}")
	plan, planned := savePlan(imported)
	planned.Warns("[token-revoked]", `description = "by hand"`)
	printed(t, 2, "review "+plan, "It was imported", `description = "by hand"`)

	commands := regexp.MustCompile(`(?m)^    (echo|terraform|rm) .*`).FindAllString(printed(t, 2, "drift "+stateOf(cli)), -1)
	terraform := cli.Command(t.Context())
	shell := exec.CommandContext(t.Context(), "sh", "-ec", `terraform() { echo yes | "$0" "$@"; }`+"\n"+strings.Join(commands, "\n"), terraform.Path)
	shell.Dir, shell.Env = terraform.Dir, slices.Concat(terraform.Env, []string{"TF_INPUT=1"})
	if cli.Finish(shell).OK(); n.ActiveKeys("prod") != nil || len(cli.State()) != 1 {
		t.Errorf("after %q, the live keys are %q, and the state holds %v", commands, n.ActiveKeys("prod"), cli.State())
	}
	wantFindings(t, stateOf(cli), "undeclared prod/p")
}
