package export

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/catalog"
)

// awkwardText is made of pieces that mean something to YAML or to a template.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(1, 3, -1), rapid.SampledFrom([]string{
		"a", "topics", "active", "\u200b", "no", "null", "~", "1.10", "007", "2026-01-02", "<<", "${x}", "$x", "{{", "}", "[", "#", " ", "- ", ": ", "*", "&", "!", "?", "|", "'", `"`, `\`,
		"\n", "\t", "\u0085", "\u2028", "\ufeff", "---", strings.Repeat("long ", 20),
	}))
	return norm.NFC.String(strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), ""))
})

func drawValue(t *rapid.T, setting andyx.Setting) andyx.Value {
	switch setting.Default().(type) {
	case andyx.Flag:
		return andyx.Flag(rapid.Bool().Draw(t, "flag"))
	case andyx.Number:
		return andyx.Number(rapid.Int64Range(0, 256).Draw(t, "number"))
	case andyx.OptionalTTL:
		return andyx.Keep(andyx.TTL(rapid.IntRange(1, 100000).Draw(t, "minutes")))
	}
	if choices := setting.Choices(); choices != nil {
		return andyx.Text(rapid.SampledFrom(choices).Draw(t, "choice"))
	}
	return andyx.Text(andyx.StoredDescription(awkwardText.Draw(t, "description")))
}

func drawSnapshot(t *rapid.T) *andyx.Snapshot {
	found := &andyx.Snapshot{Objects: map[andyx.Path]andyx.Object{}}
	for range rapid.IntRange(0, 4).Draw(t, "objects") {
		kind := rapid.SampledFrom(andyx.Kinds).Draw(t, "kind")
		names := rapid.SliceOfN(awkwardText, kind.Depth(), kind.Depth()).Draw(t, "names")
		path, err := andyx.ParsePath(kind, strings.Join(names, "/"))
		if _, taken := found.Objects[path]; err != nil || taken {
			continue
		}
		o := andyx.Object{Path: path, Settings: andyx.Defaults(kind)}
		for _, setting := range kind.Settings() {
			if setting.IsRequired() || rapid.Bool().Draw(t, "set") {
				o.Set(setting, drawValue(t, setting))
			}
		}
		found.Paths, found.Objects[path] = append(found.Paths, path), o
	}
	slices.SortFunc(found.Paths, andyx.Path.Compare)
	return found
}

func TestWhatExportWritesIsReadBackAsTheSameObjects(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		found := drawSnapshot(t)
		var text strings.Builder
		err := WriteCatalog(found, &text, io.Discard)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(text.String()), 0o600)
		}
		entries, faults := catalog.Read(catalog.Source{Directory: dir})
		if err != nil || faults != nil {
			t.Fatalf("%v, %v for\n%s", err, faults, &text)
		}
		var got, want []andyx.Object
		for _, e := range entries {
			o := andyx.Object{Path: e.Path, Settings: andyx.Defaults(e.Path.Kind())}
			for setting, value := range e.Arguments {
				if typed, isText := value.(andyx.Text); isText {
					value, _ = setting.Parse(string(typed))
				}
				o.Set(setting, value)
			}
			got = append(got, o)
		}
		for _, path := range found.Paths {
			if o := found.Objects[path]; o.Validate() == nil { // the others are commented out
				want = append(want, o)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %+v, want %+v from\n%s", got, want, &text)
		}
	})
}
