package drift

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/prose"
)

// mostExportIDs keeps the command short enough for a shell, and for a reader.
const mostExportIDs = 50

// ExportAdvice gives the one command that takes these undeclared objects over.
func (r *Result) ExportAdvice(paths []andyx.Path) prose.Text { return r.pass.exportAdvice(paths...) }

// exportAdvice names a state only if it holds something in what is exported, so the command seldom needs a file.
func (d *Declared) exportAdvice(paths ...andyx.Path) prose.Text {
	var files, ids []string
	scopes := d.fewScopes(paths)
	for _, scope := range scopes {
		files = append(files, d.holders()[scope.ID()]...)
		if strings.HasPrefix(scope.ID(), "-") { // it would be read as a flag
			ids = append(ids, andyx.ShellQuote(scope.URI()))
		} else if scope.IsObject() {
			ids = append(ids, andyx.ShellQuote(scope.ID()))
		}
	}
	slices.Sort(files)
	command, piped := "terraform-provider-andyx export", 0
	for _, file := range slices.Compact(files) {
		if isPipe(file) {
			piped++
		} else {
			command += " --except " + andyx.ShellQuote(file)
		}
	}

	after := "For a catalog, run it with `--format yaml`, and again with `--format imports`."
	switch {
	case piped == 1:
		command = "terraform state pull | " + command + " --except -"
		after = "Run it in the directory of the state that drift read from a pipe. " + after
	case piped > 1:
		after = "Add an `--except` for each state that drift read from a pipe. " + after
	}
	return prose.List(fmt.Sprintf("To manage %s, generate the configuration and import blocks:", andyx.Plural(len(paths), "it", "them")),
		strings.Join(append([]string{command}, slices.Compact(ids)...), " ")).Then(after)
}

// isPipe reports whether a state cannot be read again by its name, as with <(terraform state pull).
func isPipe(file string) bool {
	return file == "-" || file == "/dev/stdin" || strings.HasPrefix(file, "/dev/fd/") || strings.HasPrefix(file, "/proc/self/fd/")
}

// fewScopes replaces too many objects with their parents, the deepest first, as far as drift covered those.
func (d *Declared) fewScopes(paths []andyx.Path) []andyx.Path {
	var scopes []andyx.Path
	for _, p := range paths {
		for strings.ContainsFunc(p.ID(), func(r rune) bool { return !unicode.IsGraphic(r) }) { // it is shown escaped, which a shell would not undo
			p = p.Parent()
		}
		scopes = append(scopes, p)
	}
	scopes = andyx.Outermost(scopes)
	for depth := andyx.Producer.Depth(); depth > 0 && len(scopes) > mostExportIDs; depth-- {
		for i, scope := range scopes {
			if scope.Kind().Depth() == depth && d.inScope(scope.Parent()) {
				scopes[i] = scope.Parent()
			}
		}
		scopes = andyx.Outermost(scopes)
	}
	return scopes
}

// indexHolders maps an id to the states that hold an object at or below it. The empty id is the node.
func (d *Declared) indexHolders() map[string][]string {
	holders := map[string][]string{}
	for _, state := range d.states {
		for _, o := range state.Objects {
			for _, p := range append(o.Value.Path.Lineage(), andyx.Path{}) {
				if files := holders[p.ID()]; len(files) == 0 || files[len(files)-1] != state.File {
					holders[p.ID()] = append(files, state.File)
				}
			}
		}
	}
	return holders
}
