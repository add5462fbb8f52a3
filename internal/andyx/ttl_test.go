package andyx

import (
	"math"
	"strings"
	"testing"
)

func TestTTLsReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]TTL{
		"1m": 1, "90m": 90, "7d": 10080, "168h": 10080, "1w": 10080, "1d12h": 2160, "12h1d": 2160,
		" 1d 12h ": 2160, "7D": 10080, "7 d": 10080, "07d": 10080, "0d1m": 1, "36525d": 52596000,
	} {
		if got, err := ParseTTL(text); err != nil || got != want {
			t.Errorf("%q: got %d, %v, want %d", text, got, err, want)
		}
	}
}

func TestABadTTLNamesTheCause(t *testing.T) {
	for text, fragment := range map[string]string{
		"60": "no unit; write whole numbers with the units w, d, h and m", "": "not a TTL", "1.5d": "whole numbers",
		"30s": "not a TTL", "1y": "not a TTL", "7 days": "not a TTL", "1d12": "not a TTL", "1M": "minutes or months",
		"1d1d": "twice", "0m": "expire immediately", "-5m": "expire immediately", "36525d1m": "100 years",
		"-1": `write "36500d"`, "never": `write "36500d"`, " Infinite ": `write "36500d"`, "100y": `write "36500d"`, "99999d": `write "36500d"`,
		"99999999999999999999w": "100 years", strings.Repeat("1m", 1000): "not a TTL",
	} {
		_, err := ParseTTL(text)
		wantError(t, text, err, fragment)
	}
}

func TestEveryStoredTTLHasASpelling(t *testing.T) {
	for ttl, want := range map[TTL]string{
		0: "0m", -5: "-5m", 90: "1h30m", Week: "7d", Day + 1: "1d1m", 365000 * Day: "365000d",
		math.MaxInt64: "6405119470038038d18h7m", math.MinInt64: "-6405119470038038d18h8m",
	} {
		if got := ttl.String(); got != want {
			t.Errorf("%d: got %q, want %q", ttl, got, want)
		}
		if back, err := ParseStoredTTL(want); err != nil || back != ttl {
			t.Errorf("%q: got %d, %v", want, back, err)
		}
	}
}

func FuzzParseTTL(f *testing.F) {
	for _, seed := range []string{"7d", "1w2d3h4m", "-1m", "9223372036854775807m", "1 D", "5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ttl, err := ParseTTL(text)
		if err != nil {
			return
		}
		if ttl < 1 || ttl > 52596000 {
			t.Errorf("%q was accepted as %d minutes", text, ttl)
		}
		if back, err := ParseTTL(ttl.String()); err != nil || back != ttl {
			t.Errorf("%q is %d, but %q is %d, %v", text, ttl, ttl, back, err)
		}
	})
}
