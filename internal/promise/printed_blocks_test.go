package promise

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// introOrBlock matches the sentence that says where blocks go, which may be wrapped, or one block.
	introOrBlock = regexp.MustCompile(`(?ms)^ *(?:To accept this,.*?:$|accept "[^\n]*\{$.*?^ *\}$)`)
	namedFile    = regexp.MustCompile(`"(.*\.hcl)"`)
)

// printedBlocks is what a user copies from a command's text, each block for the file that the text names above it.
func printedBlocks(text string) (blocks []acceptBlock) {
	file := mainFile
	for _, part := range introOrBlock.FindAllString(text, -1) {
		if part = strings.TrimSpace(part); strings.HasPrefix(part, "accept") {
			blocks = append(blocks, acceptBlock{file, part})
		} else if named := namedFile.FindStringSubmatch(part); named != nil {
			file = filepath.Base(named[1])
		}
	}
	return blocks
}
