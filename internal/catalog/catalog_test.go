package catalog

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// files has the text of each file by its name.
type files map[string]string

// write makes the files in a new working directory.
func (f files) write(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range f {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// show writes an entry on each line.
func show(entries []*Entry) string {
	var lines []string
	for _, e := range entries {
		line := e.Path.ID()
		for _, setting := range slices.Sorted(maps.Keys(e.Arguments)) {
			line += fmt.Sprintf(" %s=%s", setting, e.Arguments[setting])
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func wantEntries(t *testing.T, source Source, want ...string) {
	t.Helper()
	entries, err := Read(source)
	if got := show(entries); err != nil || got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nand %v, want\n%s", got, err, strings.Join(want, "\n"))
	}
}

// wantFaults takes a fragment of each fault, in order.
func wantFaults(t *testing.T, source Source, want ...string) {
	t.Helper()
	entries, err := Read(source)
	if err == nil {
		t.Fatalf("it is read as\n%s", show(entries))
	}
	got := strings.Split(filepath.ToSlash(err.Error()), "\n")[2:]
	if entries != nil || !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %v\nwant %q", err, want)
	}
}

var plain = Source{Directory: "c"}

func inUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

var readable = map[string]struct {
	text string
	want []string
}{
	"a merge of a merge, after an own key": {
		"products:\n  t/a: &a\n    retention: { hard_ttl: 1d }\n  t/b: &b\n    <<: *a\n    description: b\n  t/c:\n    retention: { hard_ttl: 90d }\n    <<: *b\n",
		[]string{`t/a retention.hard_ttl="1d"`, `t/b description="b" retention.hard_ttl="1d"`, `t/c description="b" retention.hard_ttl="90d"`},
	},
	"the first anchor of a list counts": {
		"products:\n  t/a: &a {description: a}\n  t/b: &b {description: b, authorization_enabled: true}\n  t/c: {<<: [*a, *b]}",
		[]string{`t/a description="a"`, `t/b authorization_enabled=true description="b"`, `t/c authorization_enabled=true description="a"`},
	},
	"null undoes a merge": {"tenants:\n  a: &a {active: false}\n  b: {<<: *a, active: null}", []string{"a active=false", "b"}},
	"a merge replaces an argument as a whole": {
		"tenants:\n  a: &a {retention: {soft_ttl: 1d, hard_ttl: 2d}}\n  b: {<<: *a, retention: {hard_ttl: 1w}}",
		[]string{`a retention.hard_ttl="2d" retention.soft_ttl="1d"`, `b retention.hard_ttl="1w"`},
	},
	"text as it was typed": {
		"products:\n  t/a: {description: 2026-01-02}\n  t/b: {description: 1.10}\n  t/c: {description: no}\n  t/d: {description: 'null'}\n  t/e:\n    description: ${x}",
		[]string{`t/a description="2026-01-02"`, `t/b description="1.10"`, `t/c description="no"`, `t/d description="null"`, `t/e description="${x}"`},
	},
	"names as they were typed": {"tenants:\n  007:\n  no:\n  null:\n  '<<':\n  '${env}':\n  andyx://e\u0301/:", []string{"${env}", "007", "<<", "no", "null", "\u00e9"}},
	"flags":                    {"tenants:\n  t: {active: No, authorization_enabled: 'true', deletion_protection: on}", []string{"t active=false authorization_enabled=true deletion_protection=true"}},
	"numbers": {
		"topics:\n  t/p/c/x: {storage: {write_buffer_size_bytes: 6.4e7, max_write_buffer_number: '1_0', max_background_flushes: 0}}",
		[]string{"t/p/c/x storage.max_background_flushes=0 storage.max_write_buffer_number=10 storage.write_buffer_size_bytes=64000000"},
	},
	"only a comment":    {"\ufeff# nothing yet\r\n", nil},
	"an empty section":  {"---\ntopics:\n", nil},
	"several documents": {"tenants: {a: }\n---\ntenants: {b: null}\n...\n---\n", []string{"a", "b"}},
	"UTF-16":            {inUTF16("tenants:\r\n  zürich:\r\n"), []string{"zürich"}},
}

func TestAFileIsReadAsItWasMeant(t *testing.T) {
	for name, c := range readable {
		t.Run(name, func(t *testing.T) {
			files{"c/a.yaml": c.text}.write(t)
			wantEntries(t, plain, c.want...)
		})
	}
}

func TestJSONIsReadAsProgramsWriteIt(t *testing.T) {
	files{
		"c/a.json": "{\n\t\"$schema\": \"x\",\n\t\"products\": {\n\t\t\"t\\/a\": {\"description\": \"\\ud83d\\ude00 \\\\ud83d\\\\/\"}\n\t}\n}",
		"c/b.JSON": `{"tenants":{"t":null,"u":{"active":false}}}`,
	}.write(t)
	wantEntries(t, plain, "t", `t/a description="😀 \\ud83d\\/"`, "u active=false")
	files{"c/a.json": `{"products": {"prod/${env}": null}}`}.write(t)
	wantFaults(t, plain, "line 1: the id \"prod/${env}\" holds a template's placeholder")
}

var faulty = map[string]string{
	"":                                                              "line 1: the file is empty",
	"\xff\xfe\r\x00\n\x00":                                          "line 1: the file is empty",
	"tenants:\n  z\xfcrich:":                                        "line 2: the byte 0xfc",
	"- a":                                                           "line 1: the file is a list",
	"topic:\n  a/b/c/d:":                                            `line 1: the file has the unknown key "topic"; write topics`,
	"topics:\na/b/c/d:":                                             "line 2: the file has the unknown key \"a/b/c/d\"; indent",
	"topics:\n  - a/b/c/d":                                          "line 1: topics is a list",
	"topics:\n  a/b/c:":                                             `line 2: in topics, "a/b/c" has 3 names`,
	"tenants:\n  a;b:":                                              `line 2: the name "a;b" contains`,
	"tenants:\n  a: text":                                           `line 2: tenant "a" is "text"`,
	"tenants:\n  a:\n\n  'a':":                                      `line 4: the key "a" is also in line 2`,
	"tenants:\n  a:\n  a/:":                                         `line 3: tenant "a" is also in c/a.yaml line 2`,
	"tenants:\n  \u00e9:\n  e\u0301:":                               "line 3: tenant \"\u00e9\" is also in",
	"tenants:\ntopics:\ntenants:":                                   `line 3: the key "tenants" is also in line 1`,
	"products:\n  prod/${env}:":                                     "line 2: the id \"prod/${env}\" holds a template's placeholder",
	"products:\n  prod/$ENV:":                                       "line 2: the id",
	"products:\n  prod/{{ env }}:":                                  "line 2: the id",
	"tenants:\n  prod:\n  topics:":                                  `line 3: the id "topics" is the name of a section`,
	"products:\n  “a/b”:":                                           "line 2: the id \"“a/b”\" holds a curly quote",
	"products:\n  a/b\u200b:":                                       "invisible character",
	"products:\n  -a/b:":                                            "starts with a dash",
	"tenants:\n  a: {active: !!null true}":                          `the tag "!!null"`,
	"tenants:\n  {{ env }}:":                                        "line 2: this key is a map",
	"tenants:\n  a: {<<: 1}":                                        "line 2: << takes a map",
	"tenants:\n  a: &a {<<: *a}":                                    "line 2: the alias *a is inside its own anchor",
	"tenants:\n  a:\n  b: *gone\n  c:":                              "line 3: this is not valid YAML (unknown anchor",
	"tenants:\n  a:\n  b:\n c:\n  d:":                               "line 4: this is not valid YAML",
	"tenants:\n  a:\n\tb:\n  c:":                                    "line 3: this is not valid YAML",
	"subscriptions:\n  a/b/c/d/e:":                                  `line 2: subscription "a/b/c/d/e" lacks type`,
	"tenants:\n  a:\n    active:":                                   "line 3: active has no value",
	"tenants:\n  a: {active}":                                       "line 2: active has no value",
	"tenants:\n  a:\n    retention:":                                "line 3: retention has no value",
	"tenants:\n  a: {active: 1}":                                    `line 2: in active, the value is "1"; write true or false`,
	"tenants:\n  a: {active:false}":                                 "put a space after the colon",
	"tenants:\n  a: {retention: 30d}":                               `line 2: retention is "30d", not a map`,
	"tenants:\n  a: {retention: {}}":                                "line 2: retention sets neither",
	"tenants:\n  a: {name: b}":                                      `unknown key "name"`,
	"products:\n  a/b: {description: [x]}":                          "line 2: in description, the value is a list",
	"products:\n  a/b: {description: !env X}":                       `line 2: the tag "!env"`,
	"tenants:\n  a:\n    retention:\n      hard_ttl:":               "line 4: retention.hard_ttl has no value",
	"tenants:\n  a:\n    retention:\n      hard_tll: 1d":            `line 4: retention has the unknown key "hard_tll"; write hard_ttl`,
	"tenants:\n  a: {retention: {hard_ttl: 30}}":                    `line 2: in retention.hard_ttl, "30" has no unit`,
	"tenants:\n  a: {retention: {hard_ttl: 1d, soft_ttl: 2d}}":      "line 2: in retention, ",
	"tenants:\n  a: &a {activ: true}\n  b: &b {}\n  c: {<<: *b}":    `line 2: tenant "a" has the unknown key "activ"`,
	"tenants:\n  a: &a {}\n  b:\n    <<: *a\n    <<: *a":            "line 5: the key << is also in line 4",
	"subscriptions:\n  a/b/c/d/e: {type: shraed}":                   `line 2: in type, "shraed"`,
	"topics:\n  a/b/c/d: {storage: {max_background_flushes: 010}}":  "no leading zero",
	"topics:\n  a/b/c/d: {storage: {max_background_flushes: 1.5}}":  "write a whole number",
	"topics:\n  a/b/c/d: {storage: {max_background_flushes: 9999}}": "line 2: in storage.max_background_flushes",
}

func TestAFaultIsNamedWithItsFileAndLine(t *testing.T) {
	for text, want := range faulty {
		t.Run(want, func(t *testing.T) {
			files{"c/a.yaml": text}.write(t)
			wantFaults(t, plain, want)
		})
	}
}

func TestAllFaultsComeInOneRun(t *testing.T) {
	files{"c/a.yaml": "tenants:\n  a: {active: 1}\n  b: {x: 1}", "c/b.yaml": "", "c/d/e.yml": "tenants: {a: }", "o/a.yaml": "topics: ["}.write(t)
	wantFaults(t, Source{Directory: "c", Overrides: "o"},
		"c/a.yaml line 2:", "c/a.yaml line 3:", "c/b.yaml line 1:", `c/d/e.yml line 1: tenant "a" is also in c/a.yaml line 2`, "o/a.yaml line 1:")
}

func TestLinksAreFollowedAndNoneIsSkipped(t *testing.T) {
	files{"c/.hidden.yaml": "", "c/.git/a.yaml": "", "c/notes.txt": "", "team/a.yaml": "tenants: {a: }", "b.yaml": "tenants: {b: }"}.write(t)
	wantFaults(t, plain, "c: the directory has no .yaml")
	wantFaults(t, Source{Directory: "none"}, "none: this cannot be read")
	if err := os.Symlink("../team", "c/team"); err != nil {
		t.Skip(err)
	}
	must(t, os.Symlink("../b.yaml", "c/b.yaml"))
	wantEntries(t, plain, "a", "b")

	must(t, os.Symlink("../c", "team/loop"))
	wantFaults(t, plain, "c/team/loop: this directory has been read already, as c")
	must(t, os.RemoveAll("team"))
	must(t, os.Remove("b.yaml"))
	wantFaults(t, plain, `c/b.yaml: this link to "../b.yaml" cannot be read`, `c/team: this link to "../team"`)
}

func TestACatalogPastTheLimitIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	files{"c/a.yaml": bomb, "large/a.yaml": "# a", "large/b.yaml": "# b"}.write(t)
	wantFaults(t, plain, "c/a.yaml line 7: once this alias is expanded, the catalog has more than 16 MiB")
	must(t, os.Truncate("large/b.yaml", MaxBytes-2))
	wantFaults(t, Source{Directory: "large"}, "large/b.yaml: with this file, the catalog has more than 16 MiB")
}

func TestOverridesReplaceWholeArgumentsAndTenantsAreRenamedLast(t *testing.T) {
	files{
		"c/a.yaml": "products:\n  prod/a: {description: a, retention: {soft_ttl: 7d, hard_ttl: 30d}}\n  prod/prod: {authorization_enabled: true, description: b}\n" +
			"  production/a: {description: c}\nsubscriptions:\n  prod/a/c/x/s: {type: shared}",
		"o/a.yaml": "products:\n  prod/a: {retention: {hard_ttl: 1d}}\n  prod/prod: {authorization_enabled: null}\n  prod/new:\n  production/a:\n" +
			"subscriptions:\n  prod/a/c/x/s: {mode: non_resilient}",
	}.write(t)
	wantEntries(t, Source{"c", "o", map[string]string{"prod": "staging"}}, `production/a description="c"`,
		`staging/a description="a" retention.hard_ttl="1d"`, `staging/a/c/x/s mode="non_resilient" type="shared"`, "staging/new", `staging/prod description="b"`)
}

func TestAnEnvironmentCannotTakeAnothersObjectsByMistake(t *testing.T) {
	files{"c/a.yaml": "products:\n  prod/a:", "o/a.yaml": "products:\n  staging/a:", "nested/a.yaml": "tenants:", "nested/o/a.yaml": "tenants: {a: }"}.write(t)
	wantFaults(t, Source{"c", "", map[string]string{"prd": "staging"}}, `tenant_names: no id has the tenant "prd"; write the name that the files use, such as "prod"`)
	wantFaults(t, Source{"c", "", map[string]string{"prod": "a/b"}}, `tenant_names: for "prod", the name "a/b"`)
	wantFaults(t, Source{"c", "o", map[string]string{"prod": "staging"}}, `o/a.yaml line 2: with tenant_names, product "staging/a" is also in c/a.yaml line 2`)
	wantFaults(t, Source{Directory: "c", Overrides: "none"}, "none: this cannot be read")
	wantFaults(t, Source{Directory: "nested", Overrides: "nested/o"}, "keep the overrides outside")
	wantEntries(t, Source{"c", "", map[string]string{"prod": "staging", "other": "other-staging"}}, "staging/a")
}
