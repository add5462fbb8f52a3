package andyx

import (
	"strings"
	"testing"
)

func wantError(t *testing.T, input string, err error, fragment string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), fragment) {
		t.Errorf("%.40q: got error %v, want one with %q", input, err, fragment)
	}
}

func TestSpellingsOfAnIDReadAlike(t *testing.T) {
	for _, text := range []string{"a/b c/d", "andyx://a/b c/d", "a/b c/d/", "ANDYX://a/b c/d/"} {
		p, err := ParsePath(Component, text)
		if err != nil || p.ID() != "a/b c/d" || p.Name() != "d" || p.URI() != "andyx://a/b c/d" {
			t.Errorf("%q: got %v, %v", text, p, err)
		}
		if got := p.Parent().String(); got != `product "a/b c"` {
			t.Errorf("%q: parent is %s", text, got)
		}
	}
}

func TestABadIDSaysWhatItIsAndWhatToWrite(t *testing.T) {
	for text, fragment := range map[string]string{
		"":          "empty; write it as tenant/product/component",
		"a/b":       "2 names, so it is the id of a product; write it as tenant/product/component",
		"a/b/c/d/e": "producer or subscription",
		"a//c":      "a name is empty",
		"/a/b":      "a name is empty",
		"a/../c":    "another route",
	} {
		_, err := ParsePath(Component, text)
		wantError(t, text, err, fragment)
	}
}

func TestHarmfulNamesAreRefusedWithTheirEffect(t *testing.T) {
	for name, fragment := range map[string]string{
		"":                       "empty",
		"a;b":                    "stop it from starting again",
		"a:b":                    "wrong topic",
		"a/b":                    "%2F",
		".":                      "another route",
		"..":                     "another route",
		"a\n":                    "control character",
		"a\u0085b":               "control character",
		" a":                     "space",
		"a\u00a0":                "space",
		strings.Repeat("é", 65):  "130 bytes",
		strings.Repeat("x", 129): "129 bytes",
	} {
		wantError(t, name, ValidateName(name), fragment)
	}
	for _, name := range []string{"a b", `"q"`, "50%", "a#b?c", `a\b`, "zamówienia", "...", "${x}", strings.Repeat("x", 128)} {
		if err := ValidateName(name); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestAnIDHasAtMost255Bytes(t *testing.T) {
	id := strings.Repeat("a", 127) + "/" + strings.Repeat("b", 127)
	fits, _ := ParsePath(Product, id)
	if err := fits.Validate(); err != nil {
		t.Error(err)
	}
	over, _ := ParsePath(Product, id+"b")
	wantError(t, id, over.Validate(), "256 bytes")
}

func TestADescriptionIsMeasuredEncoded(t *testing.T) {
	if err := ValidateDescription(strings.Repeat("x", 7000)); err != nil {
		t.Error(err)
	}
	wantError(t, "spaces", ValidateDescription(strings.Repeat(" ", 2334)), "7002 bytes")
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"a", "andyx://a/b/", "a/b/c/d/e", "a//", "andyx:/", "é/%2F/..", "andyx://andyx://a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ParsePathWithin(Tenant, Producer, text)
		if err != nil {
			return
		}
		for _, spelling := range []string{p.ID(), p.URI(), p.URI() + "/"} {
			if again, err := ParsePath(p.Kind(), spelling); err != nil || again != p {
				t.Errorf("%q read as %v, but %q as %v, %v", text, p, spelling, again, err)
			}
		}
		if again, err := p.Parent().Child(p.Kind(), p.Name()); err != nil || again != p {
			t.Errorf("%v was rebuilt as %v, %v", p, again, err)
		}
	})
}
