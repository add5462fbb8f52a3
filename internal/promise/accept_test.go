package promise

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// acceptBlock is an accept block in one of the policy's files. Arguments that the oracle does not know are pasted as they are.
type acceptBlock struct {
	file, text string
}

func newBlock(rule, id string, arguments ...string) acceptBlock {
	return acceptBlock{text: fmt.Sprintf("accept %q %q {\n  %s\n}", rule, id, strings.Join(append(arguments, `reason = ""`), "\n  "))}
}

var (
	blockLabels   = regexp.MustCompile(`^accept "(.*?)" "(.*?)"`)
	blockArgument = regexp.MustCompile(`(?m)^ *(\w+) += "?(.*?)"?$`)
	blankReason   = regexp.MustCompile(`\breason += ""`)
)

func (b acceptBlock) rule() string { return blockLabels.FindStringSubmatch(b.text)[1] }
func (b acceptBlock) id() string   { return blockLabels.FindStringSubmatch(b.text)[2] }

// argument is empty if the block does not have it.
func (b acceptBlock) argument(name string) string {
	for _, match := range blockArgument.FindAllStringSubmatch(b.text, -1) {
		if match[1] == name {
			return match[2]
		}
	}
	return ""
}

func (b acceptBlock) withReason() string {
	return blankReason.ReplaceAllString(b.text, `reason = "The owners agree."`) + "\n"
}

// otherNode is the fingerprint of a node that no case has.
const otherNode = "0123456789ab"

func (b acceptBlock) forOtherNode() acceptBlock {
	b.text = strings.Replace(b.text, "{\n", fmt.Sprintf("{\n  node = %q\n", otherNode), 1)
	return b
}

// reports is whether a rule is one that can report the harm.
func reports(rule string, h harm) bool {
	return rule == h.rule || h.rule == "destroyed" && (rule == "renamed" || rule == "already-exists" && isClient(kindOf(h.id)))
}

// names reports whether the block is for a harm as bad as this one, in whichever file it stands.
func (b acceptBlock) names(h harm) bool {
	if b.argument("node") == otherNode || !reports(b.rule(), h) || !within(h.id, b.id()) && !b.namesToken(h) {
		return false
	}
	if level := b.argument("token"); level != "" && level != h.token || b.argument("active") == "false" && h.token != "" {
		return false
	}
	switch ttl, soft := b.argument("ttl"), b.argument("soft_ttl"); {
	case soft != "" && !h.unread && h.ttl >= days(soft):
		return true
	case ttl == "":
		return soft == ""
	case strings.HasPrefix(h.rule, "max-"):
		return h.ttl <= days(ttl)
	default:
		return h.ttl >= days(ttl)
	}
}

func (b acceptBlock) namesToken(h harm) bool { return h.rule == "token-revoked" && b.id() == h.token }

// accepts reports whether a block names the harm, in the file that counts for it.
func (p policy) accepts(h harm) bool {
	return slices.ContainsFunc(p.blocks, func(b acceptBlock) bool { return b.names(h) && (b.file == p.fileFor(h.id) || b.namesToken(h)) })
}

// acceptsUnknown reports whether the policy takes the risk of an unknown value for an object.
func (p policy) acceptsUnknown(id string) bool { return p.accepts(harm{rule: unknownRule, id: id}) }

const unknownRule = "unknown-until-apply"

var ttlPart = regexp.MustCompile(`(\d+)([wdhm])`)

// days reads a TTL, and rounds it up. It is 0 for none.
func days(ttl string) int {
	minutes := 0
	for _, part := range ttlPart.FindAllStringSubmatch(ttl, -1) {
		count, _ := strconv.Atoi(part[1]) // only digits
		minutes += count * map[string]int{"w": 7 * day, "d": day, "h": 60, "m": 1}[part[2]]
	}
	return (minutes + day - 1) / day
}
