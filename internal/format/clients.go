package format

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

type clientJSON struct {
	ID            string     `json:"id"`
	Kind          string     `json:"kind"`
	Role          andyx.Role `json:"role"`
	Owner         *string    `json:"owner"`
	MissingTokens []string   `json:"missing_tokens"`
	Deleted       bool       `json:"marked_as_deleted"`
}

func clientsJSON(clients []finding.Client, rules *policy.Policy) []clientJSON {
	list := make([]clientJSON, len(clients))
	for i, c := range clients {
		list[i] = clientJSON{c.Path.ID(), c.Path.Kind().String(), andyx.RoleOf(c.Path), orNull(rules.OwnerOf(c.Path)), andyx.IDs(c.MissingTokens), c.Deleted}
	}
	return list
}

// describeClients names the clients that a finding cuts off, unless it is about a client itself.
func (e entry) describeClients() prose.Text {
	if e.Path.Kind().IsLeaf() {
		return nil
	}
	var lacking, others, deleted []string
	for _, c := range e.Clients {
		line := c.Path.String()
		if owner := e.Policy.OwnerOf(c.Path); owner != e.Policy.OwnerOf(c.Path.Parent()) {
			line += " of " + andyx.Quote(owner)
		}
		if c.MissingTokens != nil {
			line += " " + describeMissing(c)
		}
		switch {
		case c.Deleted:
			deleted = append(deleted, line)
		case c.MissingTokens != nil:
			lacking = append(lacking, line)
		default:
			others = append(others, line)
		}
	}
	title := "Affected clients:"
	if lacking != nil {
		title = "Other affected clients:"
	}
	return slices.Concat(prose.List("Clients that are left with no token:", lacking...), prose.List(title, others...),
		prose.List("Clients that are marked as deleted, and may still be in use:", deleted...))
}

func describeMissing(c finding.Client) string {
	return fmt.Sprintf("has no %s token of %s", andyx.RoleOf(c.Path), andyx.QuoteAll(andyx.IDs(c.MissingTokens)))
}

// describeClientOwners is for a finding that lists no clients.
func (e entry) describeClientOwners() string {
	if e.ClientOwners == nil || e.Clients != nil {
		return ""
	}
	return fmt.Sprintf("Clients of these topics belong to %s.", andyx.QuoteSome(e.ClientOwners))
}

// mergeClients lists each client once, with all that it lacks. Those that lack a token come first.
func mergeClients(clients []finding.Client) []finding.Client {
	var lacking, others []finding.Client
	for _, same := range group.By(clients, func(c finding.Client) andyx.Path { return c.Path }) {
		merged := finding.Client{Path: same[0].Path, Deleted: same[0].Deleted}
		for _, c := range same {
			merged.MissingTokens = append(merged.MissingTokens, c.MissingTokens...)
		}
		if merged.MissingTokens == nil {
			others = append(others, merged)
		} else {
			merged.MissingTokens = group.Distinct(merged.MissingTokens)
			lacking = append(lacking, merged)
		}
	}
	return append(lacking, others...)
}
