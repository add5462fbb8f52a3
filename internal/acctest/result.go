package acctest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// Diagnostic is one error or warning that the CLI printed.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	Snippet                            struct{ Code string } // the line that it points at
}

func (d Diagnostic) String() string {
	return fmt.Sprintf("%s: %s\n%s\n%s\n", d.Severity, d.Summary, d.Snippet.Code, d.Detail)
}

// Changes maps an address to its planned action, such as "update" or "replace".
type Changes map[string]string

// Result is how a command ended. Its checks fail the test, and return the Result for the next.
type Result struct {
	Code             int
	Output           string
	Errors, Warnings []Diagnostic
	Changes          Changes
	Outputs          map[string]struct{ Value json.RawMessage }
	planned          bool // the CLI got as far as the summary of a plan or an apply
	t                testing.TB
}

func parseResult(t testing.TB, code int, output string) Result {
	r := Result{Code: code, Output: output, Changes: Changes{}, t: t}
	// `validate -json` prints one document, and the other commands one a line.
	for decoder := json.NewDecoder(strings.NewReader(output[max(strings.Index(output, "{"), 0):])); ; {
		var message struct {
			Type        string
			Diagnostic  *Diagnostic
			Diagnostics []Diagnostic
			Outputs     map[string]struct{ Value json.RawMessage }
			Change      struct {
				Action   string
				Resource struct{ Addr string }
			}
		}
		if decoder.Decode(&message) != nil {
			return r
		}
		if message.Diagnostic != nil {
			message.Diagnostics = append(message.Diagnostics, *message.Diagnostic)
		}
		for _, d := range message.Diagnostics {
			if d.Severity == "error" {
				r.Errors = append(r.Errors, d)
			} else if !strings.Contains(d.Summary, "development overrides") {
				r.Warnings = append(r.Warnings, d)
			}
		}
		r.planned = r.planned || message.Type == "change_summary"
		if message.Type == "planned_change" {
			r.Changes[message.Change.Resource.Addr] = message.Change.Action
		}
		if message.Outputs != nil {
			r.Outputs = message.Outputs
		}
	}
}

func (r Result) report() string {
	if len(r.Errors)+len(r.Warnings) == 0 {
		return r.Output
	}
	return fmt.Sprint(r.Errors, r.Warnings)
}

// OK checks that the command succeeded.
func (r Result) OK() Result {
	r.t.Helper()
	if r.Code != 0 || len(r.Errors) > 0 {
		r.t.Fatalf("exit status %d:\n%s", r.Code, r.report())
	}
	return r
}

// Plans checks that the command succeeded with exactly these changes.
func (r Result) Plans(want Changes) Result {
	r.t.Helper()
	if !r.OK().planned {
		r.t.Fatalf("the output holds no plan:\n%s", r.Output)
	}
	if !maps.Equal(r.Changes, want) {
		r.t.Fatalf("planned %v, want %v\n%s", r.Changes, want, r.report())
	}
	return r
}

// Empty checks that a plan has no change and no warning.
func (r Result) Empty() Result {
	r.t.Helper()
	return r.Plans(nil).WarningCount(0)
}

// OnlyImports checks that a plan imports this many resources, with no change and no warning from the provider.
func (r Result) OnlyImports(want int) Result {
	r.t.Helper()
	for address, action := range r.OK().Changes {
		if action != "import" {
			r.t.Fatalf("%s plans %s", address, action)
		}
	}
	r.Warnings = slices.DeleteFunc(r.Warnings, func(d Diagnostic) bool { return d.Summary == "Config generation is experimental" })
	if len(r.Changes) != want {
		r.t.Fatalf("got %d imports, want %d: %v", len(r.Changes), want, r.Changes)
	}
	return r.WarningCount(0)
}

// Fails checks that the command failed with one error that holds all the fragments.
func (r Result) Fails(fragments ...string) Result {
	r.t.Helper()
	if r.Code == 0 || !anyHolds(r.Errors, fragments) {
		r.t.Fatalf("exit status %d, want an error with %q:\n%s", r.Code, fragments, r.report())
	}
	return r
}

// Warns checks that one warning holds all the fragments.
func (r Result) Warns(fragments ...string) Result {
	r.t.Helper()
	if !anyHolds(r.Warnings, fragments) {
		r.t.Fatalf("want a warning with %q:\n%s", fragments, r.report())
	}
	return r
}

// WarningCount checks that the command succeeded with this many warnings.
func (r Result) WarningCount(want int) Result {
	r.t.Helper()
	if len(r.OK().Warnings) != want {
		r.t.Fatalf("got %d warnings, want %d:\n%s", len(r.Warnings), want, r.report())
	}
	return r
}

// HasOutput checks an output of an apply against JSON.
func (r Result) HasOutput(name, want string) Result {
	r.t.Helper()
	var got, wanted any
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		r.t.Fatal(err)
	}
	if err := json.Unmarshal(r.OK().Outputs[name].Value, &got); err != nil || !reflect.DeepEqual(got, wanted) {
		r.t.Fatalf("output %s is %s, want %s", name, r.Outputs[name].Value, want)
	}
	return r
}

func anyHolds(diagnostics []Diagnostic, fragments []string) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool {
		return !slices.ContainsFunc(fragments, func(fragment string) bool { return !strings.Contains(d.String(), fragment) })
	})
}
