package policy_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/rules"
)

// enoughCases reach every rule.
const enoughCases = 800

func init() { acctest.SeedProperties(enoughCases) }

var printedBlock = regexp.MustCompile(`(?s)add the following to (?:any of the policy's files, such as )?"([^"]+)"[^\n]*\n((?:    [^\n]*\n)+)`)

// pipeline is a policy under which every finding fails, in files that blocks can be pasted into.
type pipeline struct {
	t   *rapid.T
	dir string
}

const strictPolicy = `fail_on = ["warning"]
require "t/p" {
	max_hard_ttl   = "20d"
	min_ttl        = "3d"
	token          = true
	max_token_life = "20d"
}
owner "t/q" {
	name        = "billing"
	accept_file = "billing.hcl"
}
`

func (p pipeline) write(file, text string, mode int) {
	f, err := os.OpenFile(file, os.O_CREATE|os.O_WRONLY|mode, 0o600)
	if err == nil {
		_, err = f.WriteString(text)
	}
	if err := errors.Join(err, f.Close()); err != nil {
		p.t.Fatal(err)
	}
}

func (p pipeline) review(n estate, edits plan) *review.Result {
	loaded, err := policy.Load(filepath.Join(p.dir, "policy.hcl"), rules.All(), finding.Danger)
	if err != nil {
		p.t.Fatal(err)
	}
	result, err := review.Plans(context.Background(), n.node(), review.Options{Policy: loaded, Now: Now}, edits.on(n))
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// paste takes the blocks from the text, where related findings are merged.
func (p pipeline) paste(result *review.Result) (pasted string) {
	for _, match := range printedBlock.FindAllStringSubmatch(string(format.Review(result, format.Style{Width: 1000})), -1) {
		blocks := strings.ReplaceAll(match[2], `= ""`, `= "why"`)
		p.write(match[1], blocks, os.O_APPEND)
		pasted += blocks
	}
	return pasted
}

func TestPrintedBlocksAcceptNothingWorseOfAnotherKindOrElsewhere(t *testing.T) {
	dir, reached, cases := t.TempDir(), map[string]bool{}, 0
	rapid.Check(t, func(t *rapid.T) {
		cases++
		p, n := pipeline{t, dir}, drawEstate(t)
		p.write(filepath.Join(dir, "policy.hcl"), strictPolicy, os.O_TRUNC)
		p.write(filepath.Join(dir, "billing.hcl"), "", os.O_TRUNC)
		first := drawPlan(t)
		approved := p.review(n, first)
		blocks := p.paste(approved)
		for _, v := range p.review(n, first).Verdicts {
			if v.Fails && v.Severity != finding.Error {
				t.Fatalf("%s fails with its own blocks:\n%s", v.Summary, blocks)
			}
			reached[v.Rule.Name] = reached[v.Rule.Name] || v.Accepted()
		}

		// Each harm that no finding stops is held to this, and not only a plan that passes as a whole.
		second, later := first.vary(t), n
		later.elsewhere = rapid.IntRange(0, 9).Draw(t, "another node") == 0
		verdicts, stopped := p.review(later, second).Verdicts, map[string]bool{}
		for _, v := range verdicts {
			for _, done := range effectsOf(v, second) {
				stopped[done.rule+done.id+done.what] = stopped[done.rule+done.id+done.what] || v.Fails
			}
		}
		for _, v := range verdicts {
			if !v.Accepted() {
				continue
			}
			if later.elsewhere {
				t.Fatalf("on another node, %s passes with\n%s", v.Summary, blocks)
			}
			for _, done := range effectsOf(v, second) {
				if !stopped[done.rule+done.id+done.what] && !slices.ContainsFunc(approved.Verdicts, func(a policy.Verdict) bool { return slices.ContainsFunc(effectsOf(a, first), done.isNoWorseThan) }) {
					t.Fatalf("%+v was never approved.\nnode: %v\nfirst: %v\nsecond: %v\n%s", done, n, first, second, blocks)
				}
			}
		}
	})
	for _, rule := range review.PlanRules() {
		if _, never := unreached[rule.Name]; rule.Severity != finding.Error && !never && !reached[rule.Name] && cases >= enoughCases {
			t.Errorf("no case has accepted %s", rule.Name)
		}
	}
}

// unreached says why the property leaves a rule out.
var unreached = map[string]string{
	"declared-twice":    "its block names one object, and it has no degrees",
	"token-expiring":    "its block names one token",
	"unknown-policy-id": "it is about the policy, and not about a plan",
}

// effect is one thing that a finding says will happen. It is read from the settings before and after, and not from a harm.Harm.
type effect struct {
	rule, id, what string
	badness        int64
	undoes         bool // a change by hand
}

func (e effect) isNoWorseThan(approved effect) bool {
	return e.rule == approved.rule && e.id == approved.id && e.what == approved.what &&
		e.badness <= approved.badness && (!e.undoes || approved.undoes)
}

func effectsOf(v policy.Verdict, edits plan) (effects []effect) {
	add := func(id andyx.Path, what string, badness int64, undoes bool) {
		effects = append(effects, effect{v.Rule.Name, id.ID(), what, badness, undoes})
	}
	for _, e := range v.Effects {
		if len(e.Topics) == 0 && (!slices.Contains(levels, e.Path.ID()) || !isLimit(v.Rule)) {
			continue // it has no topic to harm, or is new and so takes what the level above it was approved for
		}
		for what, badness := range inheritedEffects(v, e) {
			add(e.Path, what, badness, edits.undoes(v.Path.ID(), v.Aspect))
		}
	}
	if v.Effects != nil {
		return effects
	}
	own := edits.at(v.Address)
	switch v.Rule.Name {
	case "peer-offline":
		for _, e := range edits {
			for _, what := range e.writes() {
				add(v.Path, what, 0, false)
			}
		}
	case "not-replicated", "already-exists":
		add(v.Path, "", 0, false)
		for _, what := range own.writes() {
			if strings.Contains(v.Detail.String(), what) {
				add(v.Path, what, 0, own.undoes)
			}
		}
	case "max-token-life":
		add(v.Path, "", int64(own.days), own.undoes)
	case "access-granted":
		add(v.Path, v.Kind, 0, own.undoes)
		if v.Kind == andyx.TokenKind {
			for _, role := range own.roles {
				add(v.Path, string(role), 0, own.undoes)
			}
		}
	case "needs-restart", "no-effect", "client-mismatch":
		add(v.Path, string(v.Setting)+v.Kind, 0, false)
	default:
		add(v.Path, v.TokenKey+v.Kind, 0, false)
	}
	return effects
}

func isLimit(rule *finding.Rule) bool {
	return rule.Name == "min-ttl" || rule.Name == "max-hard-ttl" || rule.Name == "token-required"
}

// inheritedEffects maps each kind of harm to how bad it is.
func inheritedEffects(v policy.Verdict, e finding.Effect) map[string]int64 {
	before, after, done := e.Before.Retention(), e.After.Retention(), map[string]int64{}
	switch v.Rule.Name {
	case "retention-shortened", "min-ttl":
		if v.Rule.Name == "min-ttl" {
			before.Soft, before.Hard = shortest(andyx.Keep(3*andyx.Day), before.Soft, before.Hard), shortest(andyx.Keep(3*andyx.Day), before.Hard)
		}
		if after.Hard.ShorterThan(before.Hard) {
			done["unconsumed messages"], done["consumed messages"] = -int64(after.Hard.TTL), -int64(after.Hard.TTL)
		}
		if after.Soft.ShorterThan(shortest(before.Soft, before.Hard, after.Hard)) {
			done["consumed messages"] = -int64(after.Soft.TTL)
		}
	case "max-hard-ttl":
		if done[""] = int64(after.Hard.TTL); !after.Hard.Set {
			done[""] = math.MaxInt64
		}
	case "clients-locked-out", "token-dropped":
		if v.Path.Kind() == andyx.Tenant && e.Before[0].Active && !e.After[0].Active && v.Rule.Name == "clients-locked-out" {
			done["deactivation"] = 0
		}
		if level := v.Path.Kind().Depth() - 1; e.Before[level].Authorization != e.After[level].Authorization && e.After[level].Authorization == (v.Rule.Name == "clients-locked-out") {
			done[v.Path.ID()] = 0
		}
	default:
		done[v.Aspect.String()] = 0
	}
	return done
}

func shortest(ttls ...andyx.OptionalTTL) (least andyx.OptionalTTL) {
	for _, ttl := range ttls {
		if ttl.ShorterThan(least) {
			least = ttl
		}
	}
	return least
}
