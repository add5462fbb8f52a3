package andyx

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"
	"time"
)

// TTL is a time to live in minutes. The node stores any int64, so one that was read may be zero,
// negative or far beyond what a time.Duration holds.
type TTL int64

// The units, and the longest TTL that may be written.
const (
	Minute TTL = 1
	Hour       = 60 * Minute
	Day        = 24 * Hour
	Week       = 7 * Day
	MaxTTL     = 36525 * Day // 100 years
)

const (
	ttlHelp     = `write whole numbers with the units w, d, h and m, such as "90m", "7d" or "1d12h"`
	maxTTLBytes = 100
)

var (
	ttlPart    = regexp.MustCompile(`([0-9]+)\s*([wdhmWDHM])\s*`)
	ttlWhole   = regexp.MustCompile(`^-?(` + ttlPart.String() + `)+$`)
	ttlNumber  = regexp.MustCompile(`^-?[0-9]+$`)
	ttlEndless = regexp.MustCompile(`(?i)^(-1[wdhm]?|never|none|inf|infinite|infinity|unlimited|for ?ever|[1-9][0-9]{2,} ?y(ears)?)$`)
	ttlUnits   = map[string]TTL{"w": Week, "d": Day, "h": Hour, "m": Minute}
)

// ParseTTL reads a TTL that may be written to a node.
func ParseTTL(text string) (TTL, error) {
	if ttlEndless.MatchString(strings.TrimSpace(text)) {
		return 0, fmt.Errorf(`%s is not a TTL; write "36500d" (100 years) for one that never ends in practice, `+
			"as to keep messages under a parent that has a TTL", Quote(text))
	}
	ttl, err := ParseStoredTTL(text)
	if err != nil {
		return 0, err
	}
	return ttl, ttl.Validate()
}

// ParseStoredTTL reads any TTL that a node can hold, in range or not.
func ParseStoredTTL(text string) (TTL, error) {
	trimmed := strings.TrimSpace(text)
	if ttlNumber.MatchString(trimmed) {
		return 0, fmt.Errorf("%s has no unit; %s", Quote(text), ttlHelp)
	}
	if len(trimmed) > maxTTLBytes || !ttlWhole.MatchString(trimmed) {
		return 0, fmt.Errorf("%s is not a TTL; %s", Quote(text), ttlHelp)
	}
	total, seen := new(big.Int), map[TTL]bool{}
	for _, part := range ttlPart.FindAllStringSubmatch(trimmed, -1) {
		if part[2] == "M" {
			return 0, fmt.Errorf(`in %q, "M" could mean minutes or months; write "m" for minutes, or a month as "30d"`, text)
		}
		unit := ttlUnits[strings.ToLower(part[2])]
		if seen[unit] {
			return 0, fmt.Errorf("%q has the unit %q twice; give each unit once", text, part[2])
		}
		seen[unit] = true
		n, _ := new(big.Int).SetString(part[1], 10) // the pattern admits only digits
		total.Add(total, n.Mul(n, big.NewInt(int64(unit))))
	}
	if trimmed[0] == '-' {
		total.Neg(total)
	}
	if !total.IsInt64() {
		return 0, fmt.Errorf("%q is out of range; write a TTL from 1m to %s (100 years)", text, MaxTTL)
	}
	return TTL(total.Int64()), nil
}

// Validate reports a TTL that must not be written.
func (t TTL) Validate() error {
	switch {
	case t < Minute:
		return fmt.Errorf("a TTL of %s would make every message expire immediately; the shortest is 1m", t)
	case t > MaxTTL:
		return fmt.Errorf("a TTL of %s is over the limit of %s (100 years), and with a much longer TTL the node silently "+
			`stops deleting expired messages; write "36500d", or leave it out to set no limit`, t, MaxTTL)
	}
	return nil
}

// String writes the TTL with d, h and m, largest first.
func (t TTL) String() string {
	if t == 0 {
		return "0m"
	}
	var out strings.Builder
	left := uint64(t)
	if t < 0 {
		out.WriteByte('-')
		left = -left
	}
	for _, name := range []string{"d", "h", "m"} {
		unit := uint64(ttlUnits[name])
		if left >= unit {
			fmt.Fprintf(&out, "%d%s", left/unit, name)
			left %= unit
		}
	}
	return out.String()
}

// Duration converts a TTL that passes Validate.
func (t TTL) Duration() time.Duration { return time.Duration(t) * time.Minute }

// RoundUp is the shortest TTL that is no shorter than a duration.
func RoundUp(d time.Duration) TTL { return TTL(math.Ceil(d.Minutes())) }
