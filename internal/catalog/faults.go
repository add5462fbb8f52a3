package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// position is a line of a file. Without a line, it is the whole file or directory.
type position struct {
	file string
	line int
}

func (p position) String() string {
	name := p.file
	if quoted := strconv.Quote(name); name == "" || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		name = quoted
	}
	if p.line == 0 {
		return name
	}
	return fmt.Sprintf("%s line %d", name, p.line)
}

type fault struct {
	position
	text string
}

// faults is a set, because each alias leads to its anchor's faults again.
type faults struct{ all map[fault]bool }

func newFaults() *faults { return &faults{map[fault]bool{}} }

func (f *faults) fail(at position, format string, args ...any) {
	f.all[fault{at, fmt.Sprintf(format, args...)}] = true
}

func (f *faults) isEmpty() bool { return len(f.all) == 0 }

// mostListed keeps a file that is no catalog at all from filling a log.
const mostListed = 1000

// Error indents each fault, so that the CLI does not wrap a file's name away from its line.
func (f *faults) Error() string {
	sorted := slices.SortedFunc(maps.Keys(f.all), func(a, b fault) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.text, b.text))
	})
	var text strings.Builder
	fmt.Fprintf(&text, "the catalog has %s:\n", andyx.Count(len(sorted), "fault"))
	for _, one := range sorted[:min(len(sorted), mostListed)] {
		fmt.Fprintf(&text, "\n  %s: %s", one.position, one.text)
	}
	if len(sorted) > mostListed {
		fmt.Fprintf(&text, "\n  and %d more", len(sorted)-mostListed)
	}
	return text.String()
}
