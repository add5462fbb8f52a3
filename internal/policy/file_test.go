package policy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/rules"
)

func TestABadPolicyIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		`fail_on = ["dangers"]`:                                                   `did you mean "danger"?`,
		`fail_on = "danger"`:                                                      "fail_on has the wrong form; write a list in brackets",
		`require "t" { max_hard_ttl = 90d }`:                                      "in max_hard_ttl, the value needs quotes",
		`accept "renamed" "t" { reason = we agreed }`:                             "in reason, the value needs quotes",
		`accept "renamed" "t" { expires = 2030-01-31 }`:                           "in expires, ",
		`owner "t" { name = @example/billing }`:                                   "in name, \"@\" is not allowed",
		`owner "t" { accept_file = "billing\andyx.hcl" }`:                         "use / in a path",
		`owner "t" { accept_file = "" }`:                                          "in accept_file, the path is empty",
		`require "t" { min_ttl: "1d" }`:                                           `write "="`,
		`require "t" { min_ttl = null }`:                                          "min_ttl is null; leave it out",
		`fail_on = [danger]`:                                                      "each name in quotes",
		`require "t" { token = "prod" }`:                                          "token has the wrong form; write true or false",
		`require "t" { min_ttl = ["1d"] }`:                                        "min_ttl has the wrong form; write one text in quotes",
		`accept "renamed" "t" { reason = intended }`:                              "reason has the wrong form",
		`accept "renamed" "t" { kinds = "topic" }`:                                "kinds has the wrong form",
		`owner "t" { name = ["@a", "@b"] }`:                                       "name has the wrong form",
		`fail_on = null`:                                                          "leave it out",
		`failon = []`:                                                             `Did you mean "fail_on"?`,
		`accept "retention-shorted" "t" { ttl = "7d" }`:                           `did you mean "retention-shortened"?`,
		`accept "retention-shortened" "t" {}`:                                     "needs ttl",
		`accept "retention-shortened" "t" { ttl = 7 }`:                            "no unit",
		`accept "renamed" "t" { ttl = "7d" }`:                                     "only to max-hard-ttl, max-token-life, min-ttl, retention-shortened",
		`accept "renamed" "t" { kinds = ["queue"] }`:                              `"producer"`,
		`accept "renamed" "t" { kinds = [] }`:                                     "accept nothing",
		`accept "renamed" "t//c" {}`:                                              "a name is empty",
		`accept "renamed" "t/*" {}`:                                               "no wildcard",
		`accept "renamed" {}`:                                                     "Missing id",
		`accept "unknown-key" "t" {}`:                                             "cannot be accepted",
		`require "t/p/c/x" { token = true }`:                                      "id of a topic",
		`require "t" { max_ttl = "1d" }`:                                          `"max_ttl"`,
		"require \"t\" {\nmax_hard_ttl = \"1d\"\nmin_ttl = \"2d\"\n}":             "shorten min_ttl",
		`require "t" { max_token_life = 90 }`:                                     "no unit",
		`accept "renamed" "t" { expires = "2030-01-31" }`:                         "needs a reason",
		"accept \"renamed\" \"t\" {\nexpires = \"2030-01-31\"\nreason = \" \"\n}": "needs a reason",
		`accept "renamed" "t" { token = "t" }`:                                    "only to access-granted, clients-locked-out",
		`accept "clients-locked-out" "t/p" { token = "t/q" }`:                     "above or below",
		`accept "renamed" "t" { settings = ["description"] }`:                     "settings applies only to",
		`accept "changed" "t" { settings = ["colour"] }`:                          `"description"`,
		`accept "changed" "t" { settings = [] }`:                                  "accept nothing",
		`owner "t" { name = " " }`:                                                "needs the name",
		`owner "t" {}`:                                                            "needs the name",
	} {
		_, err := ParsePolicy("policy.hcl", "# comment\n"+text)
		if err == nil || !strings.Contains(err.Error(), "policy.hcl line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %q", text, err, want)
		}
	}
}

func TestAnUnreadableValueIsNotAlsoCalledMissing(t *testing.T) {
	_, err := ParsePolicy("policy.hcl", "owner \"t\" { name = billing }\naccept \"renamed\" \"t\" {\nexpires = \"2030-01-31\"\nreason = agreed\n}")
	Holds(t, fmt.Sprint(err), "name has the wrong form", "reason has the wrong form", "!needs")
}

func TestAPolicyReadsTheSameAsWindowsSavesIt(t *testing.T) {
	const text = "accept \"Topics_Opened\" \"andyx://t/p/\" {\r\n  reason = \"Öffentlich\"\r\n}\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, content := range []string{text, "\ufeff" + text, utf16} {
		name := filepath.Join(t.TempDir(), "policy.hcl")
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		loaded, err := policy.Load(name, rules.All(), finding.Danger)
		if err != nil {
			t.Fatal(err)
		}
		node := Objects{"t/p": "auth"}
		if v := GateUnder(node.Node(), loaded).Plan(t, node.Updates(Objects{"t/p": ""})...)[0]; v.Fails || Acceptance(v) != `The policy accepts this. Reason: "Öffentlich"` {
			t.Errorf("%q gives %q", content, Acceptance(v))
		}
	}
}

func TestAResultSaysThatThePolicyIsEmpty(t *testing.T) {
	for policyText, want := range map[string]string{"": "is empty", "# comment\n": "is empty", "fail_on = []": "!is empty", `require "t" {}`: "!is empty"} {
		node := Objects{}.Node()
		report := Audit(t, node, policyText)
		for _, notes := range []prose.Text{report.Notes, Review(t, node, policyText).Notes, Drift(t, node, node.Snapshot(), policyText, Objects{}.State()).Notes} {
			Holds(t, notes.String(), want)
		}
	}
}
