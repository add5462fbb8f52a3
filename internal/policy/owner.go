package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

// Owner is an owner block.
type Owner struct {
	Block
	Name       string
	AcceptFile string // empty if it has none
}

// OwnerOf names the nearest owner at or above an object. It is empty if there is none.
func (p *Policy) OwnerOf(object andyx.Path) string {
	for ; object.IsObject(); object = object.Parent() {
		if o := p.owners[object.ID()]; o != nil {
			return o.Name
		}
	}
	return ""
}

// Approver is the owner whose file must hold the accept blocks for an object: the nearest one that has an accept file.
// Where none has, it stands for the policy file itself, and its Scope is zero.
func (p *Policy) Approver(object andyx.Path) Owner {
	for ; object.IsObject(); object = object.Parent() {
		if o := p.owners[object.ID()]; o != nil && o.AcceptFile != "" {
			return *o
		}
	}
	return Owner{AcceptFile: p.File}
}

// ApproversBelow lists the ids below a scope whose owners have an accept file, and that can be or hold an object of a kind.
func (p *Policy) ApproversBelow(scope andyx.Path, kind andyx.Kind) (ids []andyx.Path) {
	for _, owned := range p.approversBelow[scope] {
		switch depth := owned.Kind().Depth(); {
		case depth < kind.Depth():
			ids = append(ids, owned)
		case depth == kind.Depth():
			same, _ := owned.Parent().Child(kind, owned.Name()) // five names can be either kind of client
			ids = append(ids, same)
		}
	}
	return ids
}

// HasAcceptFiles reports whether an owner has a file of their own.
func (p *Policy) HasAcceptFiles() bool {
	for _, o := range p.owners {
		if o.AcceptFile != "" {
			return true
		}
	}
	return false
}

// answerable is the object whose owner must accept a rule's harm to a scope.
func answerable(rule *finding.Rule, scope andyx.Path) andyx.Path {
	if rule.Approval == finding.ByTopicOwner && scope.Kind().IsLeaf() {
		return scope.Parent()
	}
	return scope
}

// ownersOfClients lists the owners that owner blocks give to some clients.
func (d *decider) ownersOfClients(clients []finding.Client) []string {
	names, known := d.ofClients[group.IdentityOf(clients)]
	if known {
		return names
	}
	for _, client := range clients {
		if o := d.owners[client.Path.ID()]; o != nil {
			names = append(names, o.Name)
		}
	}
	names = group.Distinct(names)
	d.ofClients[group.IdentityOf(clients)] = names
	return names
}

// ownersOfClientsIn lists the owners of the clients of the topics that lose messages.
func (p *Policy) ownersOfClientsIn(f *finding.Finding) (names []string) {
	if f.Rule.LosesMessages {
		for _, topic := range f.Topics {
			names = append(names, p.clientOwners[topic]...)
		}
	}
	return group.Distinct(names)
}

type ownerBlock struct {
	ID         string         `hcl:"id,label"`
	Range      hcl.Range      `hcl:",def_range"`
	Name       *hcl.Attribute `hcl:"name"`
	AcceptFile *hcl.Attribute `hcl:"accept_file"`
}

// addOwners also reads each accept file, once, because one team can own several ids.
func (p *parser) addOwners(policy *Policy, blocks []ownerBlock) {
	var files []string
	owners := map[string][]*Owner{}
	for _, b := range blocks {
		name, readable := p.text(b.Name)
		o := &Owner{Block: p.block("owner", fmt.Sprintf("owner %q", b.ID), b.ID, b.Range, andyx.Producer), Name: strings.TrimSpace(name)}
		if o.Name == "" && (readable || b.Name == nil) {
			p.fail(b.Range, errors.New(`an owner needs the name of its team; write name = "@example/billing", for example`))
		}
		if first := policy.owners[o.Scope.ID()]; first != nil && o.Scope.IsObject() {
			p.fail(b.Range, fmt.Errorf("%s has an owner already, on line %d; keep one of the two", o.Scope, first.Line))
		}
		policy.owners[o.Scope.ID()], policy.Blocks = o, append(policy.Blocks, o.Block)
		if o.Scope.Kind().IsLeaf() {
			policy.clientOwners[o.Scope.Parent()] = append(policy.clientOwners[o.Scope.Parent()], o.Name)
		}
		o.AcceptFile = parseText(p, b.AcceptFile, func(file string) (string, error) {
			if file == "" {
				return "", errors.New("the path is empty; name a file, or leave the argument out")
			}
			file = filepath.FromSlash(strings.ReplaceAll(file, `\`, "/"))
			if !filepath.IsAbs(file) {
				file = filepath.Join(filepath.Dir(policy.File), file)
			}
			return file, nil
		})
		if o.AcceptFile != "" {
			files, owners[o.AcceptFile] = append(files, o.AcceptFile), append(owners[o.AcceptFile], o)
			for _, above := range o.Scope.Parent().Lineage() {
				policy.approversBelow[above] = append(policy.approversBelow[above], o.Scope)
			}
		}
	}
	for _, name := range group.Distinct(files) {
		p.addAcceptFile(policy, name, owners[name])
	}
}

func (p *parser) addAcceptFile(policy *Policy, name string, owners []*Owner) {
	text, err := readPolicyFile(name)
	if err != nil {
		p.fail(hcl.Range{Filename: policy.File, Start: hcl.Pos{Line: owners[0].Line}},
			fmt.Errorf("the accept_file of %s cannot be read: %w. Correct the path, or create the file; it may be empty", owners[0].Header, err))
		return
	}
	var decoded struct {
		Accept []acceptBlock `hcl:"accept,block"`
	}
	if !p.decode(name, text, &decoded) {
		p.fail(hcl.Range{Filename: policy.File, Start: hcl.Pos{Line: owners[0].Line}},
			fmt.Errorf("that is the accept_file of %s, which can hold only accept blocks", owners[0].Header))
		return
	}
	for _, b := range decoded.Accept {
		a := p.accept(b)
		if a.Scope.IsObject() && !a.namesHeldToken() && !slices.ContainsFunc(owners, func(o *Owner) bool {
			return o.Scope.Contains(a.Scope) || a.TokenKey != "" && a.Scope.Contains(o.Scope)
		}) {
			p.fail(b.Range, fmt.Errorf("this is the accept_file of %s, so it can name only that id or one below it, or a token of a level above; narrow the id, or move the block", owners[0].Header))
		}
		policy.addAccept(a)
	}
}
