package catalog

import (
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
)

// The library's own decoder, which has its own code for aliases and merges, is the oracle for a file without faults.
func FuzzAFileIsRefusedOrReadAsTheLibraryDecodesIt(f *testing.F) {
	for _, c := range readable {
		f.Add([]byte(c.text))
	}
	for text := range faulty {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read := file{reader: newReader(), name: "a.yaml", entries: map[andyx.Path]*Entry{}}
		read.read(data)
		for fault := range read.all {
			if fault.line < 1 {
				t.Errorf("%s has no line", fault.text)
			}
		}
		var decoded struct {
			Products map[string]*struct {
				Description   *string
				Authorization *bool `yaml:"authorization_enabled"`
			}
		}
		if !read.isEmpty() || yaml.Unmarshal(data, &decoded) != nil {
			return
		}
		for id, want := range decoded.Products {
			path, _ := andyx.ParsePath(andyx.Product, norm.NFC.String(id))
			got := read.entries[path]
			switch {
			case got == nil:
				t.Errorf("%q is lost", id)
			case want == nil:
			case want.Description != nil && got.Arguments[andyx.SettingDescription] != andyx.Text(*want.Description),
				want.Authorization != nil && got.Arguments[andyx.SettingAuthorization] != andyx.Flag(*want.Authorization):
				t.Errorf("%q is read as %v", id, got.Arguments)
			}
		}
	})
}
