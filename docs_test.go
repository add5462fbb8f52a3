package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^a-z0-9_ -]`)
)

// readPages maps the files that match the patterns to their text.
func readPages(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range patterns {
		files, err := filepath.Glob(pattern)
		if err != nil || files == nil {
			t.Fatalf("no file matches %s: %v", pattern, err)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			pages[filepath.ToSlash(file)] = string(text)
		}
	}
	return pages
}

func hasAnchor(page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return strings.Contains(page, `<a id="`+anchor+`">`)
}

func TestEveryLinkHasItsTarget(t *testing.T) {
	pages := readPages(t, "*.md", ".github/*.md", "docs/*.md", "docs/*/*.md", "examples/*/*.md")
	for file, text := range pages {
		for _, link := range relativeLink.FindAllStringSubmatch(text, -1) {
			target := file
			if link[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(file), link[1]))
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasAnchor(pages[target], link[2]) {
				t.Errorf("%s: %s leads nowhere", file, link[0])
			}
			// The Terraform Registry has only docs/, and serves index.md one level above the other pages.
			if file == "docs/index.md" && link[1] != "" || strings.HasPrefix(file, "docs/") && !strings.HasPrefix(target, "docs/") {
				t.Errorf("%s: %s does not work in the Terraform Registry", file, link[0])
			}
		}
	}
}

func TestTheGuidesCanBeReadInAnHour(t *testing.T) {
	const most = 12000
	words := 0
	for _, text := range readPages(t, "docs/guides/*.md") {
		words += len(strings.Fields(text))
	}
	if words > most {
		t.Errorf("the guides have %d words, and may have %d", words, most)
	}
}
