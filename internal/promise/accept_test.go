package promise

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// acceptBlock is the text of an accept block. Arguments that the oracle does not know are pasted as they are.
type acceptBlock string

var (
	blockLabels = regexp.MustCompile(`^accept "(.*?)" "(.*?)"`)
	blockTTL    = regexp.MustCompile(`(?m)^ *ttl += "(\d+)d"`)
	blockToken  = regexp.MustCompile(`(?m)^ *token += "(.*?)"`)
	blankReason = regexp.MustCompile(`\breason += ""`)
)

func newBlock(rule, id string, arguments ...string) acceptBlock {
	return acceptBlock(fmt.Sprintf("accept %q %q {\n  %s\n}", rule, id, strings.Join(append(arguments, `reason = ""`), "\n  ")))
}

// names reports whether the block accepts a harm as bad as this one.
func (b acceptBlock) names(h harm) bool {
	labels, token := blockLabels.FindStringSubmatch(string(b)), blockToken.FindStringSubmatch(string(b))
	days := forever
	if ttl := blockTTL.FindStringSubmatch(string(b)); ttl != nil {
		days, _ = strconv.Atoi(ttl[1]) // only digits
	}
	return labels[1] == h.rule && within(h.id, labels[2]) && days <= orForever(h.ttl) && (token == nil || token[1] == h.token)
}

func (b acceptBlock) withReason() string {
	return blankReason.ReplaceAllString(string(b), `reason = "The owners agree."`) + "\n"
}

func (h harm) namedIn(blocks []acceptBlock) bool {
	return slices.ContainsFunc(blocks, func(b acceptBlock) bool { return b.names(h) })
}
