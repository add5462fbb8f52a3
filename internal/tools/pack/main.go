// Command pack writes a zip, so that `make package` needs nothing but Go.
//
//	pack ZIP [NAME=]FILE...
package main

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	if err := pack(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
	fmt.Println(os.Args[1])
}

func pack(target string, entries []string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	for _, entry := range entries {
		name, source, _ := strings.Cut(entry, "=")
		err = errors.Join(err, add(archive, name, cmp.Or(source, name)))
	}
	return errors.Join(err, archive.Close(), file.Close())
}

func add(archive *zip.Writer, name, source string) error {
	info, statErr := os.Stat(source)
	content, readErr := os.ReadFile(source)
	if err := cmp.Or(statErr, readErr); err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
	header.SetMode(info.Mode())
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = entry.Write(content)
	}
	return err
}
