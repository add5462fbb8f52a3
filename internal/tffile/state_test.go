package tffile_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/tffile"
)

func TestAStateIsReadThroughModulesKeysAndOtherProviders(t *testing.T) {
	const state = "\ufeff" + `{"version":4,"lineage":"x","resources":[
		{"mode":"managed","type":"other_thing","name":"a","instances":[{"attributes":{"n":1e999}}]},
		{"mode":"data","type":"andyx_tenant","name":"a","instances":[{"attributes":{"id":"read"}}]},
		{"module":"module.a[0].module.b","mode":"managed","type":"andyx_product","name":"p","instances":[
			{"index_key":"k","status":"tainted","attributes":{"id":"t/p","extra":1,"retention":{"hard_ttl":"168h","soft_ttl":null}}},
			{"index_key":3,"deposed":"00000001","attributes":{"id":"t/old"}}]}]}`
	declared, err := tffile.ReadState("-", strings.NewReader(state))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range declared.Objects {
		got = append(got, fmt.Sprint(c.Address, " ", c.Value.Path.ID(), " ", c.Value.Retention, " ", c.Deposed))
	}
	want := `module.a[0].module.b.andyx_product.p["k"] t/p hard 7d false, module.a[0].module.b.andyx_product.p[3] t/old none true`
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsNoStateIsRefusedWithTheCommandThatMakesOne(t *testing.T) {
	for input, want := range map[string]string{
		`{"version":4,"line`: "cut off", `{"format_version":"1.2","planned_values":{}}`: "this is a plan",
		`{"lineage":"x","encrypted_data":"s3cret"}`: "encrypted", `{"version":3,"lineage":"x"}`: "version", `{"a":1}`: "not a state",
		`{"lineage":"x"}{"lineage":"y"}`: "more than one", `{"version":3,"serial":1,"lineage":"x","backend":{"config":{"key":"s3cret"}}}`: "only names the backend",
	} {
		_, err := tffile.ReadState("-", strings.NewReader(input))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "state pull") || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v, want %q", input, err, want)
		}
	}
}

func TestAnEmptyStateIsNotAnsweredWithTheCommandThatMadeIt(t *testing.T) {
	_, err := tffile.ReadState("-", strings.NewReader("\n"))
	if err == nil || !strings.Contains(err.Error(), "no state yet") || strings.Contains(err.Error(), "state pull") {
		t.Errorf("got %v", err)
	}
}
