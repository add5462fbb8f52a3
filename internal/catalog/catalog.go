// Package catalog reads a directory of YAML files that lists objects by their ids.
package catalog

import (
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Source says where a catalog is, and what differs in one environment.
type Source struct {
	Directory   string
	Overrides   string // empty for none
	TenantNames map[string]string
}

// Arguments holds what an entry sets, each as a Flag, a Number, or the Text that was typed.
type Arguments map[andyx.Setting]andyx.Value

// Entry is one object of a catalog.
type Entry struct {
	Path      andyx.Path
	Arguments Arguments

	named []andyx.Setting // the keys that it has, also those that are null
	at    position
}

// Section is the key under which a catalog lists the objects of a kind.
func Section(kind andyx.Kind) string { return kind.String() + "s" }

// Settings lists what an entry can set.
func Settings(kind andyx.Kind) []andyx.Setting {
	return append(slices.Clone(kind.Settings()), andyx.SettingProtection)
}

// Read returns the objects in tree order, or an error that lists every fault.
func Read(source Source) ([]*Entry, error) {
	r := newReader()
	entries := r.directory(source.Directory)
	if r.files == 0 && r.isEmpty() {
		r.fail(position{file: source.Directory}, "the directory has no .yaml, .yml or .json file; correct the module's directory")
	}
	if source.Overrides != "" {
		for path, override := range r.directory(source.Overrides) {
			entries[path] = override.over(entries[path])
		}
	}
	sorted := slices.SortedFunc(maps.Values(entries), byPath)
	r.rename(sorted, source.TenantNames)
	for _, e := range sorted {
		r.checkWhole(e)
	}
	if !r.isEmpty() {
		return nil, r.faults
	}
	return sorted, nil
}

func byPath(a, b *Entry) int { return a.Path.Compare(b.Path) }

// reader holds what the files of one catalog share.
type reader struct {
	*faults
	files       int
	size        int64
	directories map[string]string // the name under which each real directory was first read
}

func newReader() *reader { return &reader{faults: newFaults(), directories: map[string]string{}} }

// over takes from the base entry the arguments that e does not name.
func (e *Entry) over(base *Entry) *Entry {
	if base == nil {
		return e
	}
	for setting, value := range base.Arguments {
		if !setting.Among(e.named) {
			e.set(setting, value)
		}
	}
	return e
}

func (e *Entry) set(setting andyx.Setting, value andyx.Value) {
	if e.Arguments == nil {
		e.Arguments = Arguments{}
	}
	e.Arguments[setting] = value
}

// checkWhole checks what an override or a tenant's new name can still change.
func (r *reader) checkWhole(e *Entry) {
	if err := e.Path.Validate(); err != nil {
		r.fail(e.at, "%s", err)
	}
	for _, setting := range e.Path.Kind().Settings() {
		if _, given := e.Arguments[setting]; !given && setting.IsRequired() {
			r.fail(e.at, "%s lacks %s, which has no default; set it to one of %s", e.Path, setting, andyx.QuoteAll(setting.Choices()))
		}
	}
}
