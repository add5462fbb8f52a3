package tffile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

const (
	typePrefix = "andyx_"
	tokenType  = typePrefix + "token"
)

var (
	errAction = errors.New("this version of terraform-provider-andyx does not know its action, so use a newer one")
	errType   = errors.New("this version of terraform-provider-andyx does not know its type, so use the version that made the plan")
)

// resource is what names a resource in each part of a plan.
type resource struct {
	Address string              `json:"address"`
	Mode    tfjson.ResourceMode `json:"mode"`
	Type    string              `json:"type"`
}

// ours goes by the type alone, because the provider can be installed under any host and namespace.
func (r resource) ours() bool {
	return r.Mode == tfjson.ManagedResourceMode && strings.HasPrefix(r.Type, typePrefix)
}

// kind is andyx.Node for a type that is not an object's.
func (r resource) kind() andyx.Kind {
	for _, kind := range andyx.Kinds {
		if r.Type == kind.ResourceType() {
			return kind
		}
	}
	return andyx.Node
}

func (r resource) failure(err error) error {
	return fmt.Errorf("the resource %s cannot be read: %w", andyx.Quote(r.Address), err)
}

type resourceChange struct {
	resource
	Change struct {
		Actions      tfjson.Actions  `json:"actions"`
		Before       json.RawMessage `json:"before"`
		After        json.RawMessage `json:"after"`
		AfterUnknown json.RawMessage `json:"after_unknown"`
	} `json:"change"`
}

// change returns nil for a resource that is not the provider's, or that the plan leaves no object for.
func (r resourceChange) change() (*review.Change, error) {
	// What is forgotten stays on the node.
	actions := slices.DeleteFunc(slices.Clone(r.Change.Actions), func(a tfjson.Action) bool { return a == tfjson.ActionForget })
	if !r.ours() || r.Change.Actions.Forget() {
		return nil, nil
	}
	c := &review.Change{Kind: r.kind(), CreateBeforeDestroy: actions.CreateBeforeDestroy()}
	switch {
	case actions.NoOp():
	case actions.Create():
		c.Action = review.Create
	case actions.Update():
		c.Action = review.Update
	case actions.Replace():
		c.Action = review.Replace
	case actions.Delete():
		c.Action = review.Delete
	default:
		return nil, errAction
	}
	before, beforeErr := parseAttributes(r.Change.Before, nil)
	after, afterErr := parseAttributes(r.Change.After, r.Change.AfterUnknown)
	switch err := errors.Join(beforeErr, afterErr); {
	case err != nil:
		return nil, errNotObject
	case c.Action == review.NoOp && before.values == nil: // the refresh found it gone, and nothing declares it
		return nil, nil
	case r.Type == tokenType:
		return c, describeToken(c, before, after)
	case c.Kind == andyx.Node:
		return nil, errType
	}
	return c, describeObject(c, before, after)
}

func describeObject(c *review.Change, before, after attributes) error {
	if c.Action != review.Create {
		prior, err := before.object(c.Kind)
		if err != nil {
			return err
		}
		c.From, c.Prior, c.Protected = prior.Path, prior.Settings, isTrue(before.values["deletion_protection"])
	}
	var err error
	switch {
	case c.Action == review.Delete:
		return nil
	case c.Action == review.NoOp || c.Action == review.Update:
		c.To = c.From
	case after.isUnknown(nameArgument):
		c.UnknownID = nameArgument
	case after.isUnknown(c.Kind.ParentArgument()):
		c.UnknownID = c.Kind.ParentArgument()
	default:
		if c.To, err = after.path(c.Kind); err != nil {
			return err
		}
	}
	c.Unknown = after.unknownArguments(c.Kind)
	c.Patch, err = after.patch(c.Kind)
	return err
}

func describeToken(c *review.Change, before, after attributes) (err error) {
	c.Token = &review.Token{}
	if c.Action == review.Update && after.isUnknown("key") { // a rotation under keep_previous
		c.Action = review.Replace
	}
	if c.Action != review.Create {
		if c.Token.TokenID, err = andyx.ParseTokenID(before.text("id")); err != nil {
			return invalid("id")
		}
		c.From, c.Token.PreviousKey = c.Token.Scope, before.text("previous_key")
		lasting := after
		if c.Action == review.Delete {
			lasting = before
		}
		// As in the provider, one that is null or unknown stays zero.
		c.Token.ExpiresAt, _ = andyx.ParseInstant(before.text("expires_at"))
		c.Token.ValidFor, _ = andyx.ParseTTL(lasting.text("valid_for"))
	}
	switch {
	case c.Action == review.Delete:
	case c.Action == review.NoOp || c.Action == review.Update:
		c.To = c.From
	case after.isUnknown(scopeArgument):
		c.UnknownID = scopeArgument
	default:
		if c.To, err = andyx.ParsePathWithin(andyx.Tenant, andyx.Component, after.text(scopeArgument)); err != nil {
			return invalid(scopeArgument)
		}
	}
	return nil
}
