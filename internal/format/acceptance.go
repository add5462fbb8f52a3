package format

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// acceptance says what the policy has accepted of a finding and why, and which blocks do not count. It can be empty.
func acceptance(v policy.Verdict) prose.Text {
	var text string
	switch {
	case v.Accepted():
		text = "The policy accepts this."
	case v.AcceptedBy != nil:
		text = fmt.Sprintf("The policy accepts this for only %s.", acceptedPart(v))
	}
	if reasons := reasons(v); reasons != nil {
		text += " Reason: " + andyx.QuoteSome(reasons)
	}
	return prose.New(text, ignoredBlocks(v))
}

func acceptedPart(v policy.Verdict) string {
	var settings []andyx.Setting
	for _, h := range v.Harms {
		if h.Setting != "" && !slices.ContainsFunc(v.Open, func(open harm.Harm) bool { return open.Setting == h.Setting }) {
			settings = append(settings, h.Setting)
		}
	}
	if settings != nil {
		return andyx.QuoteAll(settings)
	}
	open := openScopes(v)
	topics := slices.DeleteFunc(slices.Clone(v.Topics), func(topic andyx.Path) bool { return open[topic] })
	switch {
	case len(topics) > 0:
		return fmt.Sprintf("%d of the affected topics", len(topics))
	case v.TokenKey != "":
		return "the token itself, and for none of its topics"
	}
	return "a part of the harm"
}

// reasons lists the reasons of the blocks that accept a finding, or a part of it.
func reasons(v policy.Verdict) (reasons []string) {
	for _, a := range v.AcceptedBy {
		reasons = append(reasons, a.Reason)
	}
	return group.DistinctNonZero(reasons)
}

func ignoredBlocks(v policy.Verdict) string {
	const named = 10
	return strings.Join(v.Ignored[:min(len(v.Ignored), named)], " ")
}

// fileBlocks is the proposed blocks for one file.
type fileBlocks struct {
	file    string
	anyFile bool
	blocks  []string
}

func blocksByFile(v policy.Verdict) (files []fileBlocks) {
	for _, proposals := range group.By(v.Proposals, func(b policy.Proposal) string { return b.File }) {
		f := fileBlocks{file: proposals[0].File, anyFile: true}
		for _, b := range proposals {
			f.anyFile = f.anyFile && b.AnyFile
			f.blocks = append(f.blocks, b.String())
		}
		files = append(files, f)
	}
	return files
}

// intro is the sentence before the blocks.
func (f fileBlocks) intro() string {
	if f.file == "" {
		return "To accept this, give --policy a file that holds the following, with your reason:"
	}
	if f.anyFile {
		return fmt.Sprintf("To accept this, add the following to any of the policy's files, such as %q, with your reason:", f.file)
	}
	return fmt.Sprintf("To accept this, add the following to %q, with your reason:", f.file)
}

// text is the blocks as code in a message.
func (f fileBlocks) text() prose.Text {
	return prose.List(f.intro(), strings.Split(strings.Join(f.blocks, "\n"), "\n")...)
}
