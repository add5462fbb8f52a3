package review

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"terraform-provider-andyx/internal/andyx"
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
		`accept "renamed" "t" { ttl = "7d" }`:                                     "only to retention-shortened",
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
		`accept "renamed" "t" { token = "t" }`:                                    "only to clients-locked-out",
		`accept "clients-locked-out" "t/p" { token = "t/q" }`:                     "above or below",
		`accept "renamed" "t" { settings = ["description"] }`:                     "only to changed",
		`accept "changed" "t" { settings = ["colour"] }`:                          `"description"`,
		`accept "changed" "t" { settings = [] }`:                                  "accept nothing",
		`owner "t" { name = " " }`:                                                "needs the name",
		`owner "t" {}`:                                                            "needs the name",
	} {
		_, err := parsePolicy("policy.hcl", []byte("# comment\n"+text), Danger)
		if err == nil || !strings.Contains(err.Error(), "policy.hcl line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %q", text, err, want)
		}
	}
}

func TestAnUnreadableValueIsNotAlsoCalledMissing(t *testing.T) {
	_, err := parsePolicy("policy.hcl", []byte("owner \"t\" { name = billing }\naccept \"renamed\" \"t\" {\nexpires = \"2030-01-31\"\nreason = agreed\n}"), Danger)
	holds(t, fmt.Sprint(err), "name has the wrong form", "reason has the wrong form", "!needs")
}

func TestAPolicyReadsTheSameAsWindowsSavesIt(t *testing.T) {
	const text = "accept \"Topics_Opened\" \"andyx://t/p/\" {\r\n  reason = \"Öffentlich\"\r\n}\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, content := range []string{text, "\ufeff" + text, utf16} {
		name := filepath.Join(t.TempDir(), "policy.hcl")
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		policy, err := LoadPolicy(name, Danger)
		if err != nil {
			t.Fatal(err)
		}
		node := objects{"t/p": "auth"}
		if f := NewGate(Options{Node: node.node(), Now: time.Now}, policy).plan(t, node.updates(objects{"t/p": ""})...)[0]; f.Fails || f.Acceptance() != `The policy accepts this. Reason: "Öffentlich"` {
			t.Errorf("%q gives %q", content, f.Acceptance())
		}
	}
}

func TestAFindingIsAcceptedOnlyWhenEveryTopicIsCovered(t *testing.T) {
	node := objects{"t": "hard=90d", "t/p/d/x": "", "t/q/c/x": "", "t/q/d": "hard=30d", "t/q/d/x": ""}
	accept := func(id, ttl string) string {
		return "accept \"retention-shortened\" \"" + id + "\" {\n  ttl     = \"" + ttl + "\"\n  expires = \"2030-01-15\"\n  reason  = \"why\"\n}\n"
	}
	for policy, want := range map[string]string{
		"":                  accept("t/p", "7d") + accept("t/q/c", "7d"),
		accept("t/p", "7d"): accept("t/q/c", "7d"),
		accept("t", "8d"):   accept("t/p", "7d") + accept("t/q/c", "7d"),
		accept("t/q", "1d") + accept("t/p/c/x", "1w"): accept("t/p/d", "7d"),
		accept("t", "7d"):                      "",
		`fail_on = ["topics-opened", "error"]`: "",
		`fail_on = []`:                         "",
	} {
		f := newGate(t, node.node(), policy).plan(t, node.updates(objects{"t": "hard=7d"})...)[0]
		if got := blocksOf(f); got != want || f.Fails != (want != "") {
			t.Errorf("under:\n%s\nit fails (%t) with:\n%s\nwant:\n%s", policy, f.Fails, got, want)
		}
	}
}

func TestAComponentWithoutTopicsIsNotCountedAsAnAcceptedTopic(t *testing.T) {
	node := objects{"t": "hard=90d", "t/p/d/x": "", "t/p/empty": ""}
	const policy = "require \"t\" { max_hard_ttl = \"90d\" }\naccept \"max-hard-ttl\" \"t/p/empty\" {}\naccept \"max-hard-ttl\" \"t/p/d\" {}"
	f := newGate(t, node.node(), policy).plan(t, node.updates(objects{"t": "hard=91d"})...)[0]
	if got := f.Acceptance(); got != "The policy accepts this for only 1 of the affected topics." {
		t.Errorf("got %q", got)
	}
}

func TestKindsNarrowAnAccept(t *testing.T) {
	const policy = "fail_on = [\"warning\"]\naccept \"destroyed\" \"t/p\" { kinds = [\"Subscriptions\"] }"
	for id, want := range map[string]bool{"t/p/c/x/s": false, "t/p/c/x": true, "t/pp/c/x/s": true} {
		if got := fails(newGate(t, objects{}.node(), policy).plan(t, destroy(id))); got != want {
			t.Errorf("destroying %s fails: %t", id, got)
		}
	}
}

var good = objects{"t": "hard=30d auth", "t/q/c": "", "t/p/empty": ""}

var requirements = map[string]struct {
	node    objects
	changes []*Change
	want    string
}{
	"too long":             {good, good.updates(objects{"t": "hard=91d auth"}), "max-hard-ttl t"},
	"at the limit":         {good, good.updates(objects{"t": "hard=90d auth"}), ""},
	"too short, no topics": {good, good.updates(objects{"t/p/empty": "soft=1h hard=9d"}), "min-ttl t/p/empty"},
	"opened":               {good, good.updates(objects{"t": "hard=30d"}), "token-required t, topics-opened t"},
	"out of scope":         {good, good.updates(objects{"t/q": "hard=200d"}), ""},
	"a new component":      {nil, []*Change{create("t/p/new", "")}, "max-hard-ttl t/p/new, token-required t/p/new"},
	"a new one inherits":   {good, []*Change{create("t/p/new", "")}, ""},
	"other work":           {nil, append(objects{}.updates(objects{"t/p": "text"}), create("t/p/c/new", "")), ""},
	"a part of the repair": {objects{"t/p/empty": "hard=200d"}, objects{"t/p/empty": "hard=200d"}.updates(objects{"t/p/empty": "hard=100d"}), ""},
}

func TestARequirementStopsOnlyWhatIsCreatedOrMadeWorse(t *testing.T) {
	const policy = "require \"t/p\" {\nmax_hard_ttl = \"90d\"\nmin_ttl = \"1d\"\ntoken = true\n}"
	for name, c := range requirements {
		t.Run(name, func(t *testing.T) {
			expect(t, newGate(t, c.node.node(), policy).plan(t, c.changes...), c.want)
		})
	}
}

func TestARuleThatWouldFailAndCannotBeCheckedFails(t *testing.T) {
	var node objects
	for policy, want := range map[string]bool{"": true, `fail_on = ["topics-opened"]`: false} {
		findings := newGate(t, failingLists{node.node()}, policy).plan(t, node.updates(objects{"t": "hard=1d"})...)
		if fails(findings) != want {
			t.Errorf("under %q it fails: %t", policy, !want)
		}
	}
}

func TestAWriteDoesNotCountOnAParentThatIsNotWrittenYet(t *testing.T) {
	node := objects{"t": "hard=7d", "t/p": "hard=30d"}
	apply := newGate(t, node.node(), "")
	expect(t, apply.plan(t, node.updates(objects{"t": "hard=90d", "t/p": ""})...), "")
	for _, want := range []string{"retention-shortened t/p", ""} {
		expect(t, apply.Recheck(t.Context(), at("t/p")), want)
		apply.Written(at("t"))
	}
}

func TestATenantsWriteDoesNotCountOnAProductThatIsNotWrittenYet(t *testing.T) {
	node := objects{"t": "hard=4d"}
	apply := newGate(t, node.node(), `require "t/p/new" { min_ttl = "2d" }`+"\n"+`accept "retention-shortened" "t" { ttl = "1d" }`)
	changes := slices.Concat([]*Change{create("t/p/new", "")}, node.updates(objects{"t/p": "hard=3d"}), node.updates(objects{"t": "hard=1d"}))
	if findings := apply.plan(t, changes...); fails(findings) {
		t.Fatalf("the plan fails: %+v", findings)
	}
	for _, want := range []string{"min-ttl t", ""} {
		expect(t, apply.Recheck(t.Context(), at("t")), want)
		apply.Written(at("t/p"))
	}
}

func TestARequirementThatDependsOnAnUnknownValueIsSaidToBeUnchecked(t *testing.T) {
	added := unknown(create("t/p/new", ""), andyx.SettingAuthorization)
	expect(t, newGate(t, objects{}.node(), `require "t" { token = true }`).plan(t, added), "unknown-until-apply t/p/new")
}

func TestARequirementCoversANewComponentThatIsAppliedBeforeItsProduct(t *testing.T) {
	node := objects{"t/q": "hard=30d"}
	changes := append([]*Change{create("t/q/new", "")}, node.updates(objects{"t/q": ""})...)
	expect(t, newGate(t, node.node(), `require "t/q" { max_hard_ttl = "90d" }`).plan(t, changes...), "max-hard-ttl t/q", `"t/q/new"`)
}

func TestANewComponentIsCheckedAgainstNoOtherRuleOfItsProduct(t *testing.T) {
	node := objects{"t/q": ""}
	changes := append([]*Change{create("t/q/new", "soft=1d")}, node.updates(objects{"t/q": "hard=30d"})...)
	expect(t, newGate(t, node.node(), "").plan(t, changes...), "")
}

func TestAnUnknownValueWithoutTopicsIsFoundIfThePolicyCanStopTheApply(t *testing.T) {
	node := objects{"t/empty": "hard=1d"}
	for _, c := range []struct {
		policy  string
		setting andyx.Setting
		want    string
	}{
		{"", andyx.SettingRetention, ""},
		{`require "t" { token = true }`, andyx.SettingAuthorization, "unknown-until-apply t/empty"},
		{`fail_on = ["hard-ttl-lost"]`, andyx.SettingRetention, "unknown-until-apply t/empty"},
		{`fail_on = ["hard-ttl-lost"]`, andyx.SettingAuthorization, ""},
	} {
		expect(t, reviewAll(t, node.node(), c.policy, unknown(node.updates(node)[0], c.setting)).Findings, c.want)
	}
}

func TestTheGateEnforcesEachPolicyOnItsOwn(t *testing.T) {
	const lax, accepts, requires = "fail_on = []", `accept "retention-shortened" "t" { ttl = "7d" }`, `require "t" { min_ttl = "9d" }`
	node := objects{"t": "hard=90d"}
	for texts, want := range map[[2]string]string{
		{"", lax}: "retention-shortened a", {accepts, ""}: "retention-shortened b", {"", ""}: "retention-shortened a, retention-shortened b",
		{accepts, lax}: "", {accepts, accepts + "\n" + requires}: "min-ttl b",
	} {
		a, aErr := parsePolicy("a", []byte(texts[0]), Danger)
		b, bErr := parsePolicy("b", []byte(texts[1]), Danger)
		if aErr != nil || bErr != nil {
			t.Fatal(aErr, bErr)
		}
		var failing []string
		findings := NewGate(options(t, node.node(), ""), a, b).plan(t, node.updates(objects{"t": "hard=7d"})...)
		for _, f := range findings {
			if f.Fails {
				failing = append(failing, f.Rule.Name+" "+f.PolicyFile)
			}
		}
		if strings.Join(failing, ", ") != want || want == "" && len(findings) != 1 {
			t.Errorf("under %q, of %d findings %q fail, want %q", texts, len(findings), failing, want)
		}
	}
}

func TestANewComponentIsJudgedWithTheChangeToItsProductThatCameBeforeIt(t *testing.T) {
	node := objects{"t": "hard=5d", "t/q": ""}
	changes := slices.Concat(node.updates(objects{"t/q": "hard=5d"}), []*Change{create("t/q/new", "")}, node.updates(objects{"t": "hard=6d"}))
	expect(t, newGate(t, node.node(), `require "t/q" { max_hard_ttl = "5d" }`).plan(t, changes...), "")
}
