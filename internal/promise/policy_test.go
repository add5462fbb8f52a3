package promise

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// requirement is a require block. A limit is in days, and 0 is none.
type requirement struct {
	scope                         string
	maxHard, minTTL, maxTokenLife int
	token                         bool
}

// owner is an owner block.
type owner struct {
	scope   string
	hasFile bool
}

const mainFile = "policy.hcl"

func (o owner) file() string { return "accept-" + strings.ReplaceAll(o.scope, "/", "-") + ".hcl" }

type policy struct {
	absent   bool   // there is no file at all
	failOn   string // a severity, a rule that fails besides the default, or nothing
	requires []requirement
	owners   []owner // from the top down
	blocks   []acceptBlock
}

func (p policy) with(blocks []acceptBlock) policy {
	p.blocks = slices.Concat(p.blocks, blocks)
	return p
}

// fails is for a plan and an apply.
func (p policy) fails(rule string) bool {
	return rule != "hard-ttl-lost" || p.failOn == rule || p.failOn == "warning"
}

// fileFor is the one file whose blocks count for an object.
func (p policy) fileFor(id string) string {
	for _, o := range slices.Backward(p.owners) {
		if o.hasFile && within(id, o.scope) {
			return o.file()
		}
	}
	return mainFile
}

// files is the text of each file, by its name.
func (p policy) files() map[string]string {
	files := map[string]string{mainFile: p.limits()}
	for _, o := range p.owners {
		files[mainFile] += fmt.Sprintf("owner %q {\n  name = %q\n", o.scope, "@"+o.scope)
		if o.hasFile {
			files[mainFile] += fmt.Sprintf("  accept_file = %q\n", o.file())
			files[o.file()] = ""
		}
		files[mainFile] += "}\n"
	}
	for _, b := range p.blocks {
		files[b.file] += b.withReason()
	}
	return files
}

func (p policy) String() (text string) {
	if p.absent {
		return "no policy\n"
	}
	files := p.files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text += "# " + name + "\n" + files[name]
	}
	return text
}

func (p policy) limits() (text string) {
	if p.failOn != "" {
		text = fmt.Sprintf("fail_on = [%q]\n", p.failOn)
	}
	for _, r := range p.requires {
		text += fmt.Sprintf("require %q {\n", r.scope)
		if r.maxHard > 0 {
			text += fmt.Sprintf("  max_hard_ttl = \"%dd\"\n", r.maxHard)
		}
		if r.minTTL > 0 {
			text += fmt.Sprintf("  min_ttl = \"%dd\"\n", r.minTTL)
		}
		if r.maxTokenLife > 0 {
			text += fmt.Sprintf("  max_token_life = \"%dd\"\n", r.maxTokenLife)
		}
		text += fmt.Sprintf("  token = %t\n}\n", r.token)
	}
	return text
}
