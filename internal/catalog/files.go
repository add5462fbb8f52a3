package catalog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// MaxBytes limits the files of a catalog and its overrides together, with their aliases expanded.
const MaxBytes = 16 << 20

const tooLarge = "the catalog has more than 16 MiB; divide it among several states"

var extensions = []string{".yaml", ".yml", ".json"}

// directory reads the entries of all files at any depth.
func (r *reader) directory(name string) map[andyx.Path]*Entry {
	entries := map[andyx.Path]*Entry{}
	if name == "" {
		r.fail(position{}, "the name of the directory is empty; correct the module's directory")
		return entries
	}
	for _, name := range r.list(filepath.Clean(name)) {
		if r.size > MaxBytes {
			break
		}
		data, err := os.ReadFile(name)
		if err != nil {
			r.unreadable(name, err)
			continue
		}
		(&file{reader: r, name: name, entries: entries}).read(data)
	}
	return entries
}

// list follows links, and adds up the sizes before any file is read.
func (r *reader) list(directory string) (names []string) {
	children, err := os.ReadDir(directory)
	if err != nil {
		r.unreadable(directory, err)
		return nil
	}
	if !r.isFirstVisit(directory) {
		return nil
	}
	for _, child := range children {
		if strings.HasPrefix(child.Name(), ".") {
			continue
		}
		name := filepath.Join(directory, child.Name())
		switch info, err := os.Stat(name); {
		case err != nil: // a link that leads nowhere may have led to a directory, whatever its name
			r.unreadable(name, err)
		case info.IsDir():
			names = append(names, r.list(name)...)
		case !slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
		case !info.Mode().IsRegular():
			r.fail(position{file: name}, "this is not a regular file; replace it with one")
		default:
			names = append(names, name)
			r.files++
			r.grow(info.Size(), position{file: name}, "with this file, ")
		}
	}
	return names
}

// isFirstVisit refuses a loop of links, and overrides that lie inside the catalog.
func (r *reader) isFirstVisit(directory string) bool {
	absolute, err := filepath.Abs(directory)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		r.unreadable(directory, err)
		return false
	}
	if first, found := r.directories[absolute]; found {
		r.fail(position{file: directory}, "this directory has been read already, as %s; keep the overrides outside the catalog's directory, "+
			"and let no link lead back into it", position{file: first})
		return false
	}
	r.directories[absolute] = directory
	return true
}

// grow reports the place at which the catalog passes its limit.
func (r *reader) grow(bytes int64, at position, cause string) {
	if r.size <= MaxBytes && r.size+bytes > MaxBytes {
		r.fail(at, "%s%s", cause, tooLarge)
	}
	r.size += bytes
}

func (r *reader) unreadable(name string, err error) {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if target, notLink := os.Readlink(name); notLink == nil {
		r.fail(position{file: name}, "this link to %s cannot be read (%s); restore its target, or remove the link to destroy its objects", andyx.Quote(target), err)
		return
	}
	r.fail(position{file: name}, "this cannot be read (%s); correct its name or its permissions", err)
}
