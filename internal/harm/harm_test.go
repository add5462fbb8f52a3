package harm_test

import (
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harm"
)

// degree is a value of one of Harm's fields, with a letter for each thing that it allows.
type degree struct {
	set    func(*harm.Harm)
	allows string
}

func degrees[T any](field func(*harm.Harm) *T, values map[string]T) (all []degree) {
	for allows, value := range values {
		all = append(all, degree{func(h *harm.Harm) { *field(h) = value }, allows})
	}
	return all
}

var fields = [][]degree{
	degrees(func(h *harm.Harm) *string { return &h.Rule }, map[string]string{"a": "one", "b": "other"}),
	degrees(func(h *harm.Harm) *andyx.Path { return &h.Scope }, map[string]andyx.Path{
		"abcde": {}, "abcd": paths[0], "ab": paths[1], "a": at(andyx.Producer, "t/p/c/x/client"), "c": at(andyx.Product, "t/pp"),
	}),
	degrees(func(h *harm.Harm) *andyx.OptionalTTL { return &h.ShortTTL }, map[string]andyx.OptionalTTL{"abc": {}, "ab": andyx.Keep(day), "a": andyx.Keep(2 * day)}),
	degrees(func(h *harm.Harm) *bool { return &h.OnlyConsumed }, map[string]bool{"ab": false, "a": true}),
	degrees(func(h *harm.Harm) *andyx.OptionalTTL { return &h.LongTTL }, map[string]andyx.OptionalTTL{"abc": {}, "ab": andyx.Keep(2 * day), "a": andyx.Keep(day)}),
	degrees(func(h *harm.Harm) *andyx.Path { return &h.TokenOf }, map[string]andyx.Path{"ab": {}, "a": paths[0], "b": paths[1]}),
	degrees(func(h *harm.Harm) *bool { return &h.Deactivation }, map[string]bool{"ab": false, "a": true}),
	degrees(func(h *harm.Harm) *string { return &h.TokenKey }, map[string]string{"ab": "", "a": "one", "b": "other"}),
	degrees(func(h *harm.Harm) *andyx.Setting { return &h.Setting }, map[string]andyx.Setting{
		"abc": "", "ab": andyx.SettingRetention, "a": andyx.SettingSoftTTL, "b": andyx.SettingHardTTL, "c": andyx.SettingDescription,
	}),
}

// sample is a harm, with a bit for each thing that it allows.
type sample struct {
	harm.Harm
	allows uint64
}

// samples lists every combination of the fields' values.
func samples(fields ...[]degree) []sample {
	all := []sample{{}}
	for i, field := range fields {
		var extended []sample
		for _, d := range field {
			for _, s := range all {
				d.set(&s.Harm)
				for _, letter := range d.allows {
					s.allows |= 1 << (8*i + int(letter-'a'))
				}
				extended = append(extended, s)
			}
		}
		all = extended
	}
	return all
}

// Inclusion is reflexive and transitive, so this makes Covers a preorder.
func TestAHarmCoversAnotherIfItAllowsAllThatTheOtherDoes(t *testing.T) {
	for i := range fields {
		for j := range i {
			for k := range j {
				all := samples(fields[i], fields[j], fields[k])
				for _, a := range all {
					for _, b := range all {
						if want := b.allows&^a.allows == 0; a.Covers(b.Harm) != want {
							t.Fatalf("%+v covers %+v: %t", a.Harm, b.Harm, !want)
						}
					}
				}
			}
		}
	}
}

func TestAnIDCoversAProducerAndASubscriptionAlike(t *testing.T) {
	producer, subscription := harm.Harm{Scope: at(andyx.Producer, "t/p/c/x/client")}, harm.Harm{Scope: at(andyx.Subscription, "t/p/c/x/client")}
	if !producer.Covers(subscription) || !subscription.Covers(producer) {
		t.Error("they do not cover each other")
	}
	if got := harm.Worst([]harm.Harm{subscription, producer}); !slices.Equal(got, []harm.Harm{subscription}) {
		t.Errorf("the worst is %+v, want only the first", got)
	}
}

func TestWorstKeepsOnceEachHarmThatNoOtherCovers(t *testing.T) {
	all := samples(fields[2], fields[3], fields[5])
	for _, a := range all {
		for _, b := range all {
			for _, c := range all {
				var want []harm.Harm
				for _, s := range []sample{a, b, c} {
					worse := func(other sample) bool { return other != s && s.allows&^other.allows == 0 }
					if !worse(a) && !worse(b) && !worse(c) && !slices.Contains(want, s.Harm) {
						want = append(want, s.Harm)
					}
				}
				given := []harm.Harm{a.Harm, b.Harm, c.Harm}
				if got := harm.Worst(given); !slices.Equal(got, want) {
					t.Fatalf("the worst of %+v is %+v, want %+v", given, got, want)
				}
			}
		}
	}
}
