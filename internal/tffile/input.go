package tffile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	stdinName = "-"
	maxBytes  = 1 << 30
	chunkSize = 1 << 20
)

var (
	errDirectory = errors.New("this is a directory, not a file")
	errTooLarge  = errors.New("the input is larger than the limit of 1 GiB")
)

// inputError starts with the input's name, and ends with how to make the right one.
func inputError(name string, err error, advice string) error {
	if name == stdinName {
		name = "standard input"
	}
	return fmt.Errorf("%s: %w. %s", name, err, advice)
}

// readInput returns a file, or standard input, as UTF-8 without a byte order mark.
func readInput(name string, stdin io.Reader) ([]byte, error) {
	if name == stdinName {
		return readText(stdin, maxBytes)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return readText(file, maxBytes)
}

func readText(r io.Reader, limit int64) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		switch info, err := file.Stat(); {
		case err != nil: // reading will tell
		case info.IsDir():
			return nil, errDirectory
		case info.Size() > limit:
			return nil, errTooLarge
		}
	}
	limited := &io.LimitedReader{R: r, N: limit + 1}
	text := transform.NewReader(bufio.NewReaderSize(limited, chunkSize), unicode.BOMOverride(transform.Nop))
	// Unlike io.ReadAll, this does not copy a gibibyte that is about to be refused.
	var chunks [][]byte
	for {
		chunk, err := io.ReadAll(io.LimitReader(text, chunkSize))
		switch {
		case err != nil:
			return nil, unreadable(err)
		case limited.N == 0:
			return nil, errTooLarge
		case len(chunk) == 0:
			return bytes.Join(chunks, nil), nil
		}
		chunks = append(chunks, chunk)
	}
}

// unreadable drops the file's name from an error, because the caller starts with it.
func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("the input cannot be read: %w", err)
}
