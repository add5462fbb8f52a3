package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
)

// file reads one file into the entries of its directory.
type file struct {
	*reader
	name    string
	entries map[andyx.Path]*Entry
	endless bool // an alias leads back to itself
}

func (f *file) line(line int) position   { return position{f.name, line} }
func (f *file) at(n *yaml.Node) position { return f.line(n.Line) }

func (f *file) isJSON() bool { return strings.EqualFold(filepath.Ext(f.name), ".json") }

// SchemaKey is how a JSON file names its schema for an editor.
const SchemaKey = "$schema"

func (f *file) read(data []byte) {
	documents := f.documents(data)
	if f.expand(&yaml.Node{Content: documents}); f.size > MaxBytes || f.endless {
		return
	}
	for _, document := range documents {
		f.checkTag(document)
		for _, section := range f.pairsOf(resolved(document), f.at(document), "the file", `start it with a section, such as "topics:"`) {
			f.section(section)
		}
	}
}

func (f *file) section(section pair) {
	var names []string
	for _, kind := range andyx.Kinds {
		if names = append(names, Section(kind)); section.key != Section(kind) {
			continue
		}
		for _, p := range f.pairsOf(section.value, section.at, section.key, "write each id with a colon after it, and no dash before it") {
			f.entry(kind, p)
		}
		return
	}
	if section.key != SchemaKey {
		f.unknownKey(section, "the file", names)
	}
}

func (f *file) unknownKey(p pair, owner string, known []string) {
	advice := "use one of " + strings.Join(known, ", ")
	switch nearest, distance := andyx.Nearest(p.key, known); {
	case distance <= 2:
		advice = "write " + nearest
	case strings.Contains(p.key, ":"):
		advice = "put a space after the colon"
	case strings.Contains(p.key, "/"):
		advice = "indent an id under its section, as far as the other ids"
	case p.value.Anchor != "":
		advice += ", and put an anchor on the first object that uses it"
	}
	f.fail(p.at, "%s has the unknown key %s; %s", owner, andyx.Quote(p.key), advice)
}

func (f *file) entry(kind andyx.Kind, p pair) {
	path, err := andyx.ParsePath(kind, norm.NFC.String(p.key)) // as Terraform holds it
	e := &Entry{Path: path, at: p.at}
	switch first := f.entries[path]; {
	case !p.quoted && NeedsQuotes(p.key) || f.isJSON() && hasPlaceholder(p.key): // in JSON, quotes are no choice
		f.fail(p.at, "the id %s %s, or put it in quotes in a YAML file if that is its real name", andyx.Quote(p.key), slipIn(p.key))
	case err != nil:
		f.fail(p.at, "in %s, %s", Section(kind), err)
	case first != nil:
		f.fail(p.at, "%s is also in %s; keep one", path, first.at)
	default:
		f.entries[path] = e
	}
	if isNull(p.value) {
		return
	}
	owner := kind.String() + " " + andyx.Quote(p.key)
	for _, argument := range f.pairsOf(p.value, p.at, owner, "write its arguments as { key: value }, or nothing") {
		e.named = append(e.named, andyx.Setting(argument.key))
		f.argument(e, owner, keysOf[kind], argument)
	}
}

// key is an argument, or a key inside one.
type key struct {
	name    string
	setting andyx.Setting
	nested  []key
}

var keysOf = func() map[andyx.Kind][]key {
	all := map[andyx.Kind][]key{}
	outerOf := func(s andyx.Setting) andyx.Setting {
		outer, _ := s.Split()
		return outer
	}
	for _, kind := range andyx.Kinds {
		for _, settings := range group.By(Settings(kind), outerOf) {
			k := key{name: string(outerOf(settings[0])), setting: outerOf(settings[0])}
			for _, setting := range settings {
				if _, inner := setting.Split(); inner != "" {
					k.nested = append(k.nested, key{name: inner, setting: setting})
				}
			}
			all[kind] = append(all[kind], k)
		}
	}
	return all
}()

func (f *file) argument(e *Entry, owner string, keys []key, p pair) {
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == p.key })
	switch {
	case i < 0:
		var names []string
		for _, k := range keys {
			names = append(names, k.name)
		}
		f.unknownKey(p, owner, names)
	case isNull(p.value) && p.value.Value == "":
		f.fail(p.at, "%s has no value; give it one, write null for the default, or remove it", keys[i].setting)
	case isNull(p.value):
	case keys[i].nested != nil:
		f.nested(e, keys[i], p)
	default:
		value, err := parseValue(keys[i].setting, p.value)
		if err != nil {
			f.fail(p.at, "in %s, %s", keys[i].setting, err)
		}
		e.set(keys[i].setting, value)
	}
}

func (f *file) nested(e *Entry, outer key, p pair) {
	pairs := f.pairsOf(p.value, p.at, outer.name, "write it as { "+outer.nested[len(outer.nested)-1].name+": VALUE }")
	for _, inner := range pairs {
		f.argument(e, outer.name, outer.nested, inner)
	}
	if outer.setting != andyx.SettingRetention || p.value.Kind != yaml.MappingNode {
		return
	}
	if !slices.ContainsFunc(pairs, func(inner pair) bool { return !isNull(inner.value) || inner.value.Value == "" }) {
		f.fail(p.at, "retention sets neither soft_ttl nor hard_ttl; set one, or write retention: null to inherit it")
	} else if err := e.Arguments.retention().Validate(); err != nil {
		f.fail(p.at, "in retention, %s", err)
	}
}
