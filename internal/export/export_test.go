package export

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func init() { acctest.SeedProperties(100) }

func TestMain(m *testing.M) { acctest.Main(m) }

func start(t *testing.T) *acctest.Node {
	n := acctest.StartSandbox(t, sandbox.Recorded)
	t.Setenv("ANDYX_ENDPOINT", n.Endpoint)
	t.Setenv("ANDYX_USERNAME", "readonly")
	t.Setenv("ANDYX_PASSWORD", "readonly")
	t.Setenv("ANDYX_MAX_RETRIES", "0")
	return n
}

// run exports the given id, or the whole node.
func run(t *testing.T, stdout, stderr io.Writer, id ...string) error {
	t.Helper()
	node, err := client.New(client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var scopes []andyx.Path
	for _, id := range id {
		scope, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, id)
		if err != nil {
			t.Fatal(err)
		}
		scopes = append(scopes, scope)
	}
	found, err := Read(t.Context(), node, scopes, nil)
	if err != nil {
		return err
	}
	return WriteHCL(found, stdout, stderr)
}

func export(t *testing.T, id ...string) (stdout, stderr string) {
	t.Helper()
	var out, warnings bytes.Buffer
	if err := run(t, &out, &warnings, id...); err != nil {
		t.Fatal(err)
	}
	return out.String(), warnings.String()
}

func holds(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("%q is not in:\n%s", fragment, text)
		}
	}
}

func TestAScopeIsWrittenWithReferencesAndWithoutDefaults(t *testing.T) {
	n := start(t)
	n.Fill("default/shop/orders", "default/other")
	n.SetTTLs("default/shop/orders", acctest.TTLs{acctest.Soft: 2160, acctest.Hard: 10080})
	n.OutOfBand(http.MethodPost, harness.Route("default/shop/orders/placed"), `{"writeBufferSizeInBytes":64000000,
		"maxWriteBufferNumber":4,"minWriteBufferNumberToMerge":2,"maxBackgroundCompactionsThreads":1}`)
	n.IssueToken("default/shop/orders", `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"]}`)
	const want = `resource "andyx_component" "default__shop__orders" {
  product_id = "default/shop"
  name       = "orders"
  retention = {
    soft_ttl = "1d12h"
    hard_ttl = "7d"
  }
}

import {
  to = andyx_component.default__shop__orders
  id = "default/shop/orders"
}

resource "andyx_topic" "default__shop__orders__placed" {
  component_id = andyx_component.default__shop__orders.id
  name         = "placed"
  storage = {
    max_background_flushes = 0
  }
}

import {
  to = andyx_topic.default__shop__orders__placed
  id = "default/shop/orders/placed"
}
`
	if got, warnings := export(t, "andyx://default/shop/orders/"); got != want || warnings != "" {
		t.Errorf("got:\n%s\n%s", got, warnings)
	}
}

func TestAnExportPlansImportsOnly(t *testing.T) {
	n := start(t)
	ids := n.FillAsClientsDo()
	n.Fill("default/bad/a:b/t", "default/zero/c/t", "default/upside/c", "default/shop/broken/t", "default/shop/orders/twice", "default/e\u0301")
	n.SetTTLs("default/zero", acctest.TTLs{acctest.Hard: 0})
	n.SetTTLs("default/upside/c", acctest.TTLs{acctest.Soft: 600, acctest.Hard: 60})
	n.Check(n.Damage(sandbox.Component, "default/shop/broken"))
	n.Check(n.Duplicate(sandbox.Topic, "default/shop/orders/twice"))
	n.Check(n.Connect(sandbox.Producer, "default/shop/orders/placed", "a/b\nresource"))
	n.ResetRequests()

	config, warnings := export(t)
	for _, text := range []string{config, warnings} {
		holds(t, text, `component "default/bad/a:b" is commented out`, `topic "default/bad/a:b/t" is commented out`,
			"expire immediately", "longer than hard_ttl", "answer 204", "lists it 2 times", "normalization form NFC", `producer "a/b\nresource"`)
	}
	holds(t, config, "\n  product_id = \"default/zero\"", "\n  component_id = \"default/shop/broken\"")
	if again, _ := export(t); again != config || string(hclwrite.Format([]byte(config))) != config {
		t.Error("the export is not stable and formatted")
	}
	if strings.Contains(config, "system") || len(n.Writes()) > 0 {
		t.Errorf("it holds the system tenant, or it wrote %v", n.Writes())
	}
	// Besides those: the tenant public, two products, and the valid children of what is commented out.
	acctest.NewCLI(t, n).Configure(config).ReadOnlyPlan().OnlyImports(len(ids) + 1 + 2 + 3)
}

func TestFiveNamesExportBothTheProducerAndTheSubscription(t *testing.T) {
	start(t).FillAsClientsDo()
	config, _ := export(t, "default/shop/orders/placed/both")
	holds(t, config, `resource "andyx_producer"`, `resource "andyx_subscription"`)
	if got := strings.Count(config, "import {"); got != 2 {
		t.Errorf("got %d imports", got)
	}
}

var awkward = rapid.StringOfN(rapid.RuneFrom([]rune("aA1_-$%{}\"\\ \n\r\t#é\u2028")), 1, 6, -1)

func TestUsersTextStaysTextAndLabelsStayApart(t *testing.T) {
	labels := map[string]andyx.Path{}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			p, _ := andyx.ParsePath(andyx.Product, awkward.Draw(t, "tenant")+"/"+awkward.Draw(t, "name"))
			if other, taken := labels[label(p)]; taken && other != p {
				t.Fatalf("%s and %s share the label %s", p, other, label(p))
			}
			labels[label(p)] = p
			description := awkward.Draw(t, "description")
			text := blocks(andyx.Object{Path: p, Settings: andyx.Settings{Description: description}}, false)
			file, diags := hclsyntax.ParseConfig([]byte(text+comment(text)), "export.tf", hcl.InitialPos)
			body, _ := file.Body.(*hclsyntax.Body)
			if diags.HasErrors() || len(body.Blocks) != 2 {
				t.Fatalf("%v in:\n%s", diags, text)
			}
			for name, want := range map[string]string{"name": p.Name(), "description": description} {
				if got, _ := body.Blocks[0].Body.Attributes[name].Expr.Value(nil); !got.RawEquals(cty.StringVal(want)) {
					t.Fatalf("%s reads back as %#v, want %q:\n%s", name, got, want, text)
				}
			}
		}
	})
}

func TestLabelsAreReadable(t *testing.T) {
	for id, want := range map[string]string{
		"a/order_events": `^a__order_events$`, "9/B-c": `^_9__B-c$`, "日本/a ${b}": `^日本__a_b___[0-9a-f]{10}$`,
		"a/b・c": `^a__b_c___[0-9a-f]{10}$`, "a/b·c": `^a__b·c___[0-9a-f]{10}$`, "a/b\u0e31": "^a__b\u0e31___[0-9a-f]{10}$",
	} {
		if p, _ := andyx.ParsePath(andyx.Product, id); !regexp.MustCompile(want).MatchString(label(p)) {
			t.Errorf("%s has the label %s", id, label(p))
		}
	}
}

func TestNamesThatOnlyNewerUnicodeAllowsInALabelAreImported(t *testing.T) {
	n := start(t)
	ids := []string{"\u1cf2", "\u1cf2/a・b", "\u1cf2/a\u200cb", "\u1cf2/a\u200db", "\u1cf2/a\uff65b", "\u1cf2/a\u1c90b"}
	n.Fill(ids...)
	config, _ := export(t, ids[0])
	acctest.NewCLI(t, n).Configure(config).ReadOnlyPlan().OnlyImports(len(ids))
}

func TestTheCLIAcceptsEveryCharacterThatALabelCanHold(t *testing.T) {
	var lines []string
	for r := range rune(unicode.MaxRune + 1) {
		if isOdd(r) {
			continue
		}
		p, err := andyx.ParsePath(andyx.Tenant, string(r))
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, label(p)+" = 0\n")
	}
	// fmt only parses. Its time grows with the square of a file's length, so the files are short.
	cli := acctest.NewCLI(t, start(t))
	for i, chunk := range slices.Collect(slices.Chunk(lines, 200)) {
		cli.Write(fmt.Sprintf("labels%d.tfvars", i), strings.Join(chunk, ""))
	}
	cli.Run("fmt", "-list=false", "-write=false").OK()
}

// withUnknownValues returns a node whose producer and subscription "odd" have values that no v3.0.x has a name for.
func withUnknownValues(t *testing.T) *acctest.Node {
	n := start(t)
	n.Fill("default/shop/orders/placed/odd", "default/shop/orders/placed/usual")
	n.Check(n.Connect(sandbox.Subscription, "default/shop/orders/placed", "odd"))
	n.Inject(sandbox.Fault{Path: "/producers/odd$", Status: http.StatusOK, Body: `{"name":"odd","instanceType":7}`})
	n.Inject(sandbox.Fault{Path: "/subscriptions/odd$", Status: http.StatusOK,
		Body: `{"name":"odd","subscriptionType":"Key\nShared","subscriptionMode":"Resilient","initialPosition":"Middle"}`})
	return n
}

func TestAnUnknownValueIsCommentedOutAndIsNotDamage(t *testing.T) {
	n := withUnknownValues(t)
	config, warnings := export(t, "default/shop")
	for _, text := range []string{config, warnings} {
		holds(t, text, `producer "default/shop/orders/placed/odd" is commented out`, `does not know its access_mode "7"`,
			`does not know its type "Key\nShared" or its initial_position "Middle"`)
		if strings.Contains(text, "damage") {
			t.Errorf("it speaks of damage:\n%s", text)
		}
	}
	holds(t, config, `#   initial_position = "Middle"`)
	acctest.NewCLI(t, n).Configure(config).ReadOnlyPlan().OnlyImports(4)

	acctest.NewCLI(t, n).Configure(`data "andyx_inventory" "all" {
		scope_id = "default/shop"
		find_damage = true
	}
	output "found" { value = [data.andyx_inventory.all.damaged_ids, data.andyx_inventory.all.subscription_ids] }`).
		Apply().WarningCount(0).HasOutput("found", `[[], ["default/shop/orders/placed/odd"]]`)
}

func TestAQueryLeavesOutAnUnknownValueWithAWarning(t *testing.T) {
	acctest.Needs(t, acctest.Query)
	cli := acctest.NewCLI(t, withUnknownValues(t)).Configure(`provider "andyx" {}`)
	cli.Write("all.tfquery.hcl", `list "andyx_producer" "all" {
		provider = andyx
		include_resource = true
	}`)
	result := cli.Run("query", "-json", "-generate-config-out=generated.tf").OK().Warns("has an unsupported value", `access_mode "7"`)
	generated := cli.ReadFile("generated.tf")
	holds(t, generated, `"usual"`)
	if strings.Contains(generated, "odd") || strings.Contains(result.Output, "damaged") {
		t.Errorf("got:\n%s\n%s", generated, result.Output)
	}
}

func TestAnAnswerWithoutTheValueFailsTheExport(t *testing.T) {
	n := start(t)
	n.Fill("default/shop/orders/placed/odd")
	n.Inject(sandbox.Fault{Path: "/producers/odd$", Status: http.StatusOK, Body: `{"name":"odd","instanceType":null}`})
	var out bytes.Buffer
	holds(t, fmt.Sprint(run(t, &out, &out)), "lacks a usable access_mode")
}
