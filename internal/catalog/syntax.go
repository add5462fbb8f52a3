package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	unicodetext "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// documents parses a file. It returns none for a file with a fault in its syntax.
func (f *file) documents(data []byte) []*yaml.Node {
	data, _, _ = transform.Bytes(unicodetext.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	if len(bytes.TrimSpace(data)) == 0 {
		f.fail(f.line(1), "the file is empty, as a failed export leaves it; export again, delete the file, or write a comment in it")
		return nil
	}
	if at := indexNotText(data); at >= 0 {
		f.fail(f.line(1+bytes.Count(data[:at], []byte("\n"))), "the byte %#x starts a control character, or is not UTF-8; remove it, or save the file as UTF-8", data[at])
		return nil
	}
	if f.isJSON() {
		data = jsonEscape.ReplaceAllFunc(data, yamlEscape)
	}
	documents, err := parse(data)
	if err != nil {
		f.fail(f.line(lineOf(err, data)), "this is not valid YAML (%s); look here and above for a missing colon, space, quote or brace, "+
			"indent with spaces and no tabs, and put text with punctuation in quotes", errorPrefix.ReplaceAllString(err.Error(), ""))
		return nil
	}
	return documents
}

func indexNotText(data []byte) int {
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) {
			return at
		}
		at += size
	}
	return -1
}

// jsonEscape finds the escapes of JSON that YAML lacks, and the escaped backslash, which starts none.
var jsonEscape = regexp.MustCompile(`(?i)\\\\|\\/|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}`)

func yamlEscape(escape []byte) []byte {
	switch text := string(escape); text {
	case `\\`:
		return escape
	case `\/`:
		return []byte("/")
	default:
		high, _ := strconv.ParseUint(text[2:6], 16, 16) // the pattern has checked the digits
		low, _ := strconv.ParseUint(text[8:], 16, 16)
		return fmt.Appendf(nil, `\U%08x`, utf16.DecodeRune(rune(high), rune(low)))
	}
}

func parse(data []byte) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		document := &yaml.Node{}
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document.Content...)
	}
}

var errorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// lineOf finds the first line that the file needs in order to fail as it does. The library names no line for some errors, and
// for others the one at which the enclosing map starts.
func lineOf(failure error, data []byte) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := parse(data[:ends[i]])
		return err != nil && err.Error() == failure.Error()
	})
}

// expand adds what the aliases of a document stand for to the catalog's size, before anything follows them.
func (f *file) expand(document *yaml.Node) {
	anchored := map[*yaml.Node]int64{}
	var sizeOf func(n *yaml.Node) int64
	sizeOf = func(n *yaml.Node) int64 {
		if n.Kind == yaml.AliasNode {
			size, complete := anchored[n.Alias]
			if !complete {
				f.fail(f.at(n), "the alias *%s is inside its own anchor, so it never ends; name another anchor", n.Value)
				f.endless = true
			}
			f.grow(size, f.at(n), "once this alias is expanded, ")
			return size
		}
		size := int64(len(n.Value) + len(": "))
		for _, child := range n.Content {
			size = min(size+sizeOf(child), MaxBytes+1)
		}
		if n.Anchor != "" {
			anchored[n] = size
		}
		return size
	}
	sizeOf(document)
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
