package tffile_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/sandbox"
	"terraform-provider-andyx/internal/tffile"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// planned saves a plan with the real CLI, and reads it.
func planned(t *testing.T, cli *acctest.CLI, args ...string) *review.Plan {
	t.Helper()
	cli.Plan(append(args, "-out=tfplan")...).OK()
	plan, err := tffile.ReadPlan("-", strings.NewReader(cli.Run("show", "-json", "tfplan").OK().Output))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func priorObjects(t *testing.T, plan *review.Plan) []andyx.Object {
	t.Helper()
	stored, err := plan.Prior()
	if err != nil {
		t.Fatal(err)
	}
	believed := map[andyx.Path]andyx.Object{}
	for _, o := range stored {
		believed[o.Value.Path] = o.Value
	}
	return slices.SortedFunc(maps.Values(believed), func(a, b andyx.Object) int { return a.Path.Compare(b.Path) })
}

func headline(r finding.Resource, action review.Action, from, to andyx.Path) string {
	return fmt.Sprintf("%s %s %s>%s", r.Address, []string{"no-op", "create", "update", "replace", "delete"}[action], from.ID(), to.ID())
}

// summary is a change on one line, without its settings.
func summary(c *review.Change) string {
	line := headline(c.Resource, c.Action, c.From, c.To)
	for _, mark := range []struct {
		set  bool
		text string
	}{
		{c.UnknownID != "", "id?" + c.UnknownID},
		{len(c.Unknown) > 0, fmt.Sprint("unknown", c.Unknown)},
		{c.UnknownKeys != nil, fmt.Sprint("keys", c.UnknownKeys)},
		{c.CreatesFirst, "create-first"},
		{c.ProtectedBefore, "protected"},
	} {
		if mark.set {
			line += " " + mark.text
		}
	}
	return line
}

// hasChanges checks every change of a plan, and returns those of objects by address.
func hasChanges(t *testing.T, plan *review.Plan, want ...string) map[string]*review.Change {
	t.Helper()
	var got []string
	byAddress := map[string]*review.Change{}
	for _, c := range plan.Objects {
		got, byAddress[c.Address] = append(got, summary(c)), c
	}
	for _, c := range plan.Tokens {
		got = append(got, headline(c.Resource, c.Action, c.Prior.Scope, c.Planned.Scope))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("got the changes\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return byAddress
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func days(n andyx.TTL) andyx.OptionalTTL { return andyx.Keep(n * 24 * 60) }

func block(kind, name string, arguments ...string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", "andyx_"+kind, name, strings.Join(arguments, "\n"))
}

func TestCreates(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("old")
	cli := acctest.NewCLI(t, n).Configure(`
variable "tenant" { default = "t" }
data "andyx_tenant" "old" { id = "andyx://old" }
resource "terraform_data" "later" { input = { text = "7d", huge = 1e400 } }
module "outer" {
  source   = "./outer"
  for_each = toset(["a\"].b[0]"])
}`,
		block("tenant", "t", `name = "t"`, `active = false`, `retention = { hard_ttl = "1w", soft_tll = "1d" }`),
		block("product", "ref", `tenant_id = andyx_tenant.t.id`, `name = "ref"`, `retention = { soft_ttl = "1d", hard_ttl = terraform_data.later.output.text }`),
		block("product", "var", `tenant_id = var.tenant`, `name = "var"`, `description = terraform_data.later.id`),
		block("product", "data", `tenant_id = data.andyx_tenant.old.id`, `name = terraform_data.later.id`),
		block("component", "c", `product_id = terraform_data.later.id`, `name = "c"`),
		block("subscription", "s", `topic_id = "andyx://t/ref/c/x/"`, `name = "s"`, `type = "Shared"`),
		block("token", "known", `scope_id = andyx_tenant.t.id`, `roles = ["produce"]`, `valid_for = "9d"`),
		block("token", "unknown", `scope_id = terraform_data.later.id`, `roles = ["produce"]`, `valid_for = "9d"`))
	n.Check(os.MkdirAll(filepath.Join(cli.Dir, "outer", "inner"), 0o700))
	cli.Write("outer/main.tf", "module \"inner\" {\nsource = \"./inner\"\ncount = 1\nparent = \"t/ref/c\"\n}")
	cli.Write("outer/inner/main.tf", harness.Requirements+"variable \"parent\" {}\n"+
		block("topic", "x", `count = 1`, `component_id = var.parent`, `name = "x"`, `storage = { write_buffer_size_bytes = 5000000000, flushes = 2 }`))
	cli.Run("get").OK()

	const topic = `module.outer["a\"].b[0]"].module.inner[0].andyx_topic.x[0]`
	plan := planned(t, cli)
	changes := hasChanges(t, plan,
		"andyx_tenant.t create >t keys[retention.soft_tll]",
		"andyx_product.ref create >t/ref unknown[retention]",
		"andyx_product.var create >t/var unknown[description]",
		"andyx_product.data create > id?name",
		"andyx_component.c create > id?product_id",
		"andyx_subscription.s create >t/ref/c/x/s",
		"andyx_token.known create >t",
		"andyx_token.unknown create >",
		topic+" create >t/ref/c/x keys[storage.flushes]")
	for _, want := range []struct {
		address string
		setting andyx.Setting
		value   andyx.Value
	}{
		{"andyx_tenant.t", andyx.SettingActive, andyx.Flag(false)},
		{"andyx_tenant.t", andyx.SettingHardTTL, days(7)},
		{"andyx_tenant.t", andyx.SettingSoftTTL, andyx.OptionalTTL{}},
		{"andyx_product.ref", andyx.SettingSoftTTL, days(1)},
		{"andyx_product.ref", andyx.SettingHardTTL, nil},
		{"andyx_product.var", andyx.SettingHardTTL, andyx.OptionalTTL{}},
		{"andyx_product.var", andyx.SettingDescription, nil},
		{"andyx_subscription.s", andyx.SettingType, andyx.Text("shared")},
		{"andyx_subscription.s", andyx.SettingPosition, nil},
		{topic, andyx.SettingWriteBufferSize, andyx.Number(5000000000)},
		{topic, andyx.SettingFlushThreads, andyx.Number(1)},
	} {
		equal(t, want.address+" "+string(want.setting), changes[want.address].Patch[want.setting], want.value)
	}
	for _, c := range plan.Tokens {
		equal(t, c.Address+" before", c.Prior.TokenID, andyx.TokenID{})
		equal(t, c.Address+" key", c.Planned.Key, "")
		equal(t, c.Address+" expiry", c.Planned.ExpiresAt, time.Time{})
	}
	equal(t, "the file", changes[topic].File, "-")
	equal(t, "incomplete", plan.Incomplete, false)
	if prior := priorObjects(t, plan); len(prior) != 1 || prior[0].Path.ID() != "old" {
		t.Errorf("got the prior objects %v, want the data source's", prior)
	}
}

func TestChanges(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("imported")
	const createFirst = `lifecycle { create_before_destroy = true }`
	tenant := func(label, name string, arguments ...string) string {
		return block("tenant", label, append(arguments, fmt.Sprintf("name = %q", name))...)
	}
	const unprotected = `deletion_protection = false`
	kept := tenant("kept", "kept", `deletion_protection = true`) + `data "andyx_tenant" "kept" { id = andyx_tenant.kept.id }` + "\n" +
		tenant("tainted", "tainted", unprotected) + tenant("asked", "asked", unprotected, createFirst) +
		block("token", "k", `scope_id = andyx_tenant.kept.id`, `roles = ["produce"]`, `valid_for = "9d"`)
	cli := acctest.NewCLI(t, n).Configure(kept, tenant("cut", "cut", unprotected, `retention = { hard_ttl = "90d" }`),
		tenant("renamed", "a", unprotected), tenant("gone", "gone", unprotected), tenant("from", "moved", unprotected))
	cli.Apply().OK()
	cli.Run("taint", "andyx_tenant.tainted").OK()
	cli.Configure(kept, tenant("cut", "cut", unprotected, `retention = { hard_ttl = "7d" }`), tenant("renamed", "b", unprotected),
		tenant("to", "moved", unprotected), "moved {\nfrom = andyx_tenant.from\nto = andyx_tenant.to\n}",
		tenant("imported", "imported"), "import {\nid = \"imported\"\nto = andyx_tenant.imported\n}")

	plan := planned(t, cli, "-replace=andyx_tenant.asked")
	changes := hasChanges(t, plan,
		"andyx_tenant.kept no-op kept>kept protected",
		"andyx_tenant.tainted replace tainted>tainted",
		"andyx_tenant.asked replace asked>asked create-first",
		"andyx_tenant.cut update cut>cut",
		"andyx_tenant.renamed replace a>b",
		"andyx_tenant.gone delete gone>",
		"andyx_tenant.to no-op moved>moved",
		"andyx_tenant.imported no-op imported>imported",
		"andyx_token.k no-op kept>kept")
	cut, token := changes["andyx_tenant.cut"], plan.Tokens[0].Prior
	equal(t, "the TTL before", cut.Prior.Retention.Hard, days(90))
	equal(t, "the TTL after", cut.Patch.Apply(cut.Prior).Retention.Hard, days(7))
	state := cli.State()["andyx_token.k"]
	equal(t, "the token", fmt.Sprintf("%q", token.ID()), state.Attribute("id"))
	equal(t, "its expiry", fmt.Sprintf("%q", token.ExpiresAt.Format(time.RFC3339)), state.Attribute("expires_at"))
	equal(t, "its life", token.ValidFor, days(9).TTL)
	var prior []string
	for _, o := range priorObjects(t, plan) {
		prior = append(prior, o.Path.ID())
	}
	equal(t, "the prior objects", strings.Join(prior, " "), "a asked cut gone imported kept moved tainted")
	equal(t, "a prior TTL", priorObjects(t, plan)[2].Retention.Hard, days(90))
}

func TestTargeted(t *testing.T) {
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded)).Configure(block("tenant", "a", `name = "a"`), block("tenant", "b", `name = "b"`))
	plan := planned(t, cli, "-target=andyx_tenant.a")
	hasChanges(t, plan, "andyx_tenant.a create >a")
	says := strings.Contains(cli.Run("show", "-json", "tfplan").Output, `"complete":`) // not every CLI does
	equal(t, "incomplete", plan.Incomplete, says)
}

func TestOtherOutputOfTheCLI(t *testing.T) {
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded)).Configure(block("tenant", "a", `name = "a"`))
	refuses(t, cli.Run("show", "-json").Output, "prints the state")
	refuses(t, cli.Plan("-out=tfplan").Output, "`plan -json`")
	refuses(t, cli.ReadFile("tfplan"), "binary")
	refuses(t, cli.Run("show", "tfplan").Output, "not JSON")
	cli.Apply().OK()
	refuses(t, cli.Run("show", "-json").Output, "a state, not a plan")
	refuses(t, cli.ReadFile("terraform.tfstate"), "a state, not a plan")

	cli.Configure(block("tenant", "a", `name = "a"`, "lifecycle {\npostcondition {\ncondition = self.name == \"b\"\nerror_message = \"No.\"\n}\n}"))
	cli.Plan("-out=failed").Fails()
	if failed := cli.Run("show", "-json", "failed").Output; !strings.Contains(failed, `"terraform_version":"1.5.`) { // which does not say
		refuses(t, failed, "the plan failed")
	}

	if acctest.IsOpenTofu() {
		cli.Configure(`terraform {
  encryption {
    key_provider "pbkdf2" "k" { passphrase = "sixteen characters or more" }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}`)
		cli.Plan("-out=encrypted").OK()
		refuses(t, cli.ReadFile("encrypted"), "encrypted")
	}
}
