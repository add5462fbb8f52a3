package acctest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CacheEntry is one file that actions/cache has saved.
type CacheEntry struct{ Key, Path, Content string }

// saveCache leaves an existing entry as it is, as GitHub does.
func (j *jobRun) saveCache(key, path string) {
	j.t.Helper()
	if !slices.ContainsFunc(j.Cache, func(e CacheEntry) bool { return e.Key == key && e.Path == path }) {
		content, err := os.ReadFile(filepath.Join(j.workspace, path))
		j.check(err)
		j.Cache = append(j.Cache, CacheEntry{key, path, string(content)})
	}
}

// restoreCache takes the newest entry that matches.
func (j *jobRun) restoreCache(prefix, path string) {
	j.t.Helper()
	for _, entry := range slices.Backward(j.Cache) {
		if strings.HasPrefix(entry.Key, prefix) && entry.Path == path {
			file := filepath.Join(j.workspace, path)
			j.check(os.MkdirAll(filepath.Dir(file), 0o700))
			j.check(os.WriteFile(file, []byte(entry.Content), 0o600))
			return
		}
	}
}
