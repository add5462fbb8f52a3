package export

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// entry is an object that is written, commented out, or left out.
type entry struct {
	kind   andyx.Kind
	object *andyx.Object // nil if it is left out
	reason string        // why it is commented out or left out
}

// entries decides what becomes of each object, in tree order, and explains each exception on stderr.
func entries(found *andyx.Snapshot, stderr io.Writer) (all []entry) {
	for _, p := range found.Paths {
		o, whole := found.Objects[p]
		if !whole {
			o = andyx.Object{Path: p, Settings: andyx.Defaults(p.Kind())}
		}
		e := entry{kind: p.Kind(), object: &o}
		if o.Deleted {
			e.reason = fmt.Sprintf("%s is commented out: it is marked as deleted, and is not connected", p)
			fmt.Fprintln(stderr, "Note:", e.reason)
		} else if err := errors.Join(found.Damaged[p], found.Unsupported[p], o.Validate()); err != nil {
			e.reason = fmt.Sprintf("%s is commented out: %s", p, oneLine(err.Error()))
			fmt.Fprintln(stderr, "Warning:", e.reason)
		}
		all = append(all, e)
	}
	for _, skipped := range found.Skipped {
		e := entry{kind: skipped.Kind, reason: fmt.Sprintf("%s is left out: %s", skipped, skipped.Reason())}
		fmt.Fprintln(stderr, "Warning:", e.reason)
		all = append(all, e)
	}
	if len(found.Damaged) > 0 {
		fmt.Fprintf(stderr, "\nAbout the damage: %s\n", client.Advice(andyx.ErrDamaged))
	}
	if len(all) == 0 {
		fmt.Fprintln(stderr, "Note: there is nothing to export")
	}
	return all
}

// oneLine keeps text inside a comment. YAML has more line breaks than "\n".
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, strings.ReplaceAll(text, "\n", "; "))
}

// text is the object as render writes it, or a comment, which has the same form in HCL and YAML.
func (e entry) text(render func(andyx.Object) string) string {
	switch {
	case e.object == nil:
		return comment(e.reason)
	case e.reason != "":
		return comment(e.reason + "\n" + render(*e.object))
	}
	return render(*e.object)
}

func comment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return out.String()
}

// arguments lists the settings that differ from the defaults.
func arguments(o andyx.Object) andyx.Changes {
	return andyx.Diff(o.Path.Kind(), andyx.Defaults(o.Path.Kind()), o.Settings)
}
