package review_test

import (
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

var good = Objects{"t": "hard=30d auth", "t/q/c": "", "t/p/empty": ""}

var requirements = map[string]struct {
	node    Objects
	changes []*review.Change
	want    string
}{
	"too long":             {good, good.Updates(Objects{"t": "hard=91d auth"}), "max-hard-ttl t"},
	"at the limit":         {good, good.Updates(Objects{"t": "hard=90d auth"}), ""},
	"too short, no topics": {good, good.Updates(Objects{"t/p/empty": "soft=1h hard=9d"}), "min-ttl t/p/empty"},
	"opened":               {good, good.Updates(Objects{"t": "hard=30d"}), "token-required t, topics-opened t"},
	"out of scope":         {good, good.Updates(Objects{"t/q": "hard=200d"}), ""},
	"a new component":      {nil, []*review.Change{Create("t/p/new", "")}, "max-hard-ttl t/p/new, token-required t/p/new"},
	"a new one inherits":   {good, []*review.Change{Create("t/p/new", "")}, ""},
	"other work":           {nil, append(Objects{}.Updates(Objects{"t/p": "text"}), Create("t/p/c/new", "")), ""},
	"a part of the repair": {Objects{"t/p/empty": "hard=200d"}, Objects{"t/p/empty": "hard=200d"}.Updates(Objects{"t/p/empty": "hard=100d"}), ""},
}

func TestARequirementStopsOnlyWhatIsCreatedOrMadeWorse(t *testing.T) {
	const policyText = "require \"t/p\" {\nmax_hard_ttl = \"90d\"\nmin_ttl = \"1d\"\ntoken = true\n}"
	for name, c := range requirements {
		t.Run(name, func(t *testing.T) {
			Expect(t, NewGate(t, c.node.Node(), policyText).Plan(t, c.changes...), c.want)
		})
	}
}

func TestARequirementThatDependsOnAnUnknownValueIsSaidToBeUnchecked(t *testing.T) {
	added := Unknown(Create("t/p/new", ""), andyx.SettingAuthorization)
	Expect(t, NewGate(t, Objects{}.Node(), `require "t" { token = true }`).Plan(t, added), "unknown-until-apply t/p/new")
}

func TestARequirementCoversANewComponentThatIsAppliedBeforeItsProduct(t *testing.T) {
	node := Objects{"t/q": "hard=30d"}
	changes := append([]*review.Change{Create("t/q/new", "")}, node.Updates(Objects{"t/q": ""})...)
	Expect(t, NewGate(t, node.Node(), `require "t/q" { max_hard_ttl = "90d" }`).Plan(t, changes...), "max-hard-ttl t/q", `"t/q/new"`)
}

func TestANewComponentEscapesAHardTTLThatItsProductGetsLater(t *testing.T) {
	node := Objects{"t/q": ""}
	changes := append([]*review.Change{Create("t/q/new", "soft=1d")}, node.Updates(Objects{"t/q": "hard=30d"})...)
	Expect(t, NewGate(t, node.Node(), "").Plan(t, changes...), "hard-ttl-lost t/q", `"t/q/new" escapes`)
}

func TestANewComponentDoesNotCountOnAChangeToItsProduct(t *testing.T) {
	node := Objects{"t": "hard=5d", "t/q": ""}
	changes := slices.Concat(node.Updates(Objects{"t/q": "hard=5d"}), []*review.Change{Create("t/q/new", "")}, node.Updates(Objects{"t": "hard=6d"}))
	Expect(t, NewGate(t, node.Node(), `require "t/q" { max_hard_ttl = "5d" }`).Plan(t, changes...), "max-hard-ttl t", `"t/q/new"`, "two applies")
}

func TestAnUnknownValueWithoutTopicsIsFoundIfThePolicyCanStopTheApply(t *testing.T) {
	const needsToken, needsHardTTL = `require "t" { token = true }`, `fail_on = ["hard-ttl-lost"]`
	for name, c := range map[string]struct {
		tenant, component, policy string
		setting                   andyx.Setting
		want                      string
	}{
		"no rule that fails":    {"hard=9d", "hard=1d", "", andyx.SettingRetention, ""},
		"it may be opened":      {"", "auth", needsToken, andyx.SettingAuthorization, "unknown-until-apply t/p/empty"},
		"it is open already":    {"", "", needsToken, andyx.SettingAuthorization, ""},
		"it may escape":         {"hard=9d", "hard=1d", needsHardTTL, andyx.SettingRetention, "unknown-until-apply t/p/empty"},
		"no hard TTL to escape": {"", "hard=1d", needsHardTTL, andyx.SettingRetention, ""},
		"another argument":      {"hard=9d", "hard=1d", needsHardTTL, andyx.SettingAuthorization, ""},
	} {
		t.Run(name, func(t *testing.T) {
			node := Objects{"t": c.tenant, "t/p/empty": c.component}
			change := Unknown(node.Updates(Objects{"t/p/empty": c.component})[0], c.setting)
			Expect(t, Review(t, node.Node(), c.policy, change).Verdicts, c.want)
		})
	}
}

func TestAnUnknownValueOfAnEmptyProductMattersOnlyToItsNewComponents(t *testing.T) {
	const needsToken = `require "t" { token = true }`
	node := Objects{"t/empty": ""}
	change := func() *review.Change { return Unknown(node.Updates(node)[0], andyx.SettingAuthorization) }
	Expect(t, Review(t, node.Node(), needsToken, change()).Verdicts, "")
	Expect(t, Review(t, node.Node(), needsToken, change(), Create("t/empty/new", "auth")).Verdicts, "")
	Expect(t, Review(t, node.Node(), needsToken, change(), Create("t/empty/new", "")).Verdicts, "token-required t/empty/new, unknown-until-apply t/empty/new")
}
