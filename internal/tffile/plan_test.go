package tffile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tffile"
)

const secret = "hunter2"

func planOf(changes ...string) string {
	return `{"format_version":"1.2","variables":{"v":{"value":"` + secret + `"}},"planned_values":{},"resource_changes":[` + strings.Join(changes, ",") + `]}`
}

func changeOf(resourceType, actions, before, after string) string {
	return fmt.Sprintf(`{"address":"%[1]s.it","mode":"managed","type":%[1]q,"name":"it","provider_name":"example.com/fork/andyx",`+
		`"change":{"actions":[%s],"before":%s,"after":%s,"after_unknown":{}}}`, resourceType, actions, before, after)
}

var update = changeOf("andyx_tenant", `"update"`, `{"id":"żółć","retention":{"hard_ttl":"90d"}}`, `{"id":"żółć","active":true,"retention":null}`)

func read(t *testing.T, input string) *review.Plan {
	t.Helper()
	plan, err := tffile.ReadPlan("-", strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func isRefusal(t *testing.T, err error, name, cause string) {
	t.Helper()
	text := fmt.Sprint(err)
	if !strings.HasPrefix(text, name+": ") || !strings.Contains(text, cause) || !strings.Contains(text, "show -json tfplan") || strings.Contains(text, secret) {
		t.Errorf("got the error %q, want the name, %q, the command, and no secret", text, cause)
	}
}

func refuses(t *testing.T, input, cause string) {
	t.Helper()
	_, err := tffile.ReadPlan("-", strings.NewReader(input))
	isRefusal(t, err, "standard input", cause)
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestSameAsTheCleanFile(t *testing.T) {
	clean := planOf(update)
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, []byte(clean), "", "  "); err != nil {
		t.Fatal(err)
	}
	want := read(t, clean)
	want.Prior = nil // functions cannot be compared
	hasChanges(t, want, "andyx_tenant.it update żółć>żółć")
	for name, input := range map[string]string{
		"BOM":              "\uFEFF" + clean,
		"UTF-16LE":         utf16(unicode.LittleEndian, clean+"\r\n"),
		"UTF-16BE":         utf16(unicode.BigEndian, clean),
		"pretty with CRLF": strings.ReplaceAll(pretty.String(), "\n", "\r\n"),
		"newer format":     strings.Replace(clean, `"1.2"`, `"1.99","new":[1]`, 1),
		"extra attribute":  strings.ReplaceAll(clean, `"id":`, `"new":{"a":1e999},"id":`),
		"other provider":   planOf(changeOf("other_thing", `"new-action"`, `[1]`, `{"id":`+strings.Repeat("9", 400)+`}`), update),
		"data source":      planOf(strings.Replace(update, "managed", "data", 1), update),
		"unread state":     strings.Replace(clean, "{", `{"prior_state":{"values":{"root_module":{"resources":[{"type":"andyx_tenant","values":1}]}}},`, 1),
	} {
		got := read(t, input)
		got.Prior = nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the plan differs from the clean one", name)
		}
	}
}

func TestAbsentAttributesAreLeftOut(t *testing.T) {
	c := read(t, planOf(changeOf("andyx_product", `"create"`, `null`, `{"tenant_id":"andyx://t/","name":"p","authorization_enabled":true}`))).Objects[0]
	equal(t, "the id", c.To.ID(), "t/p")
	if want := (andyx.Patch{andyx.SettingAuthorization: andyx.Flag(true)}); !reflect.DeepEqual(c.Patch, want) {
		t.Errorf("got the patch %v, want %v", c.Patch, want)
	}
}

func TestActions(t *testing.T) {
	const a, b = `{"id":"a"}`, `{"id":"b"}`
	const token = `{"id":"a/5a6e6394-1276-49ec-a2a5-bcd44d2aca66","secret":"` + secret + `"}`
	deposed := func(change string) string { return strings.Replace(change, "{", `{"deposed":"00000001",`, 1) }
	for _, test := range []struct{ change, want string }{
		{changeOf("andyx_tenant", `"forget"`, a, `null`), ""},
		{changeOf("andyx_tenant", `"create","forget"`, a, b), "andyx_tenant.it create >b"},
		{changeOf("andyx_tenant", `"forget","create"`, a, b), "andyx_tenant.it create >b"},
		{deposed(changeOf("andyx_tenant", `"delete"`, a, `null`)), "andyx_tenant.it delete a>"},
		{deposed(changeOf("andyx_tenant", `"no-op"`, `null`, `null`)), ""},
		{changeOf("andyx_token", `"delete"`, token, `null`), "andyx_token.it delete a>"},
		{changeOf("andyx_token", `"create","delete"`, token, `{"scope_id":"b/c"}`), "andyx_token.it replace a>b/c"},
	} {
		hasChanges(t, read(t, planOf(test.change)), slices.DeleteFunc([]string{test.want}, func(line string) bool { return line == "" })...)
	}
}

func TestIncomplete(t *testing.T) {
	for field, want := range map[string]bool{`"complete":true`: false, `"complete":false`: true, `"deferred_changes":[{}]`: true, `"errored":false`: false} {
		plan := read(t, `{"format_version":"1.2","planned_values":{},`+field+`}`)
		equal(t, field, plan.Incomplete, want)
		hasChanges(t, plan)
	}
}

func TestRefusedInput(t *testing.T) {
	plan := planOf(update)
	tenant := func(after string) string { return planOf(changeOf("andyx_tenant", `"create"`, `null`, after)) }
	for _, test := range []struct{ input, cause string }{
		{"", "empty"},
		{"\uFEFF\r\n", "empty"},
		{plan[:len(plan)/2], "cut off"},
		{utf16(unicode.LittleEndian, plan)[:5], "cut off"},
		{strings.Replace(plan, `"`+secret+`"`, secret, 1), "damaged at byte"},
		{"[command]/bin/terraform-bin show -json tfplan\n" + plan + "\n::debug::exitcode: 0", "terraform_wrapper"},
		{plan + "\n::debug::stdout: " + secret, "terraform_wrapper"},
		{plan + "\n" + plan, "more than one"},
		{`{"@level":"info","type":"version"}`, "`plan -json`"},
		{`{"meta":{},"encrypted_data":"` + secret + `","encryption_version":"v0"}`, "encrypted"},
		{strings.Replace(plan, "{", `{"errored":true,`, 1), "the plan failed"},
		{`{"plan_format_version":"1.2","resource_changes":[],"provider_format_version":"1.0"}`, "HCP Terraform's redacted plan"},
		{`{"version":3,"backend":{"type":"s3"}}`, "only names the backend"},
		{secret, "not JSON"},
		{`["` + secret + `"]`, "not a plan"},
		{`null`, "not a plan"},
		{strings.Replace(plan, "1.2", "2.0", 1), "format_version"},
		{strings.Replace(plan, "1.2", secret, 1), "format_version"},
		{`{"format_version":"1.2","planned_values":{},"resource_changes":"` + secret + `"}`, "resource_changes"},
		{tenant(`"` + secret + `"`), "not a JSON object"},
		{tenant(`{}`), "its id"},
		{tenant(`{"id":"a","retention":{"hard_ttl":"` + secret + `"}}`), "retention.hard_ttl"},
		{tenant(`{"id":"a","retention":"` + secret + `"}`), "its retention"},
		{planOf(changeOf("andyx_token", `"delete"`, `{"id":"a/`+secret+`"}`, `null`)), `"andyx_token.it"`},
		{planOf(changeOf("andyx_tenant", `"new-action"`, `{}`, `{}`)), "its action"},
		{planOf(changeOf("andyx_new", `"delete"`, `{}`, `null`)), "its type"},
	} {
		refuses(t, test.input, test.cause)
	}
}

func TestFiles(t *testing.T) {
	dir := t.TempDir()
	good, huge, missing := filepath.Join(dir, "good"), filepath.Join(dir, "huge"), filepath.Join(dir, "missing")
	if err := errors.Join(os.WriteFile(good, []byte(planOf(update)), 0o600), os.WriteFile(huge, nil, 0o600), os.Truncate(huge, 1<<30+1)); err != nil {
		t.Fatal(err)
	}
	plan, err := tffile.ReadPlan(good, nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the file", plan.Objects[0].File, good)
	for name, cause := range map[string]string{dir: "a directory", huge: "1 GiB", missing: "cannot be read"} {
		_, err := tffile.ReadPlan(name, nil)
		isRefusal(t, err, name, cause)
		equal(t, name+" is missing", errors.Is(err, fs.ErrNotExist), name == missing)
	}
}
