package tffile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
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
	Name    string              `json:"name"`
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

// subject names what a state holds of a resource. What cannot be read stays zero.
func (r resource) subject(file string, values json.RawMessage) finding.Subject {
	a, _ := parseAttributes(values, nil)
	declaration := finding.Resource{Address: r.Address, File: file, Fingerprint: a.fingerprint()}
	if r.kind() == andyx.Node {
		token, _ := a.token()
		return finding.TokenOf(declaration, token.TokenID)
	}
	p, _ := a.path(r.kind())
	return finding.Object(declaration, p)
}

func (r resource) failure(err error) error {
	return fmt.Errorf("the resource %s cannot be read: %w", andyx.Quote(r.Address), err)
}

type resourceChange struct {
	resource
	PreviousAddress string `json:"previous_address"`
	Change          struct {
		Actions         tfjson.Actions  `json:"actions"`
		Before          json.RawMessage `json:"before"`
		After           json.RawMessage `json:"after"`
		AfterUnknown    json.RawMessage `json:"after_unknown"`
		BeforeSensitive json.RawMessage `json:"before_sensitive"`
		AfterSensitive  json.RawMessage `json:"after_sensitive"`
		Importing       present         `json:"importing"`
	} `json:"change"`
}

// sensitive lists the arguments that Terraform hides, before or after.
func (r resourceChange) sensitive() []andyx.Setting {
	return append(marked(r.Change.BeforeSensitive), marked(r.Change.AfterSensitive)...)
}

// marked lists the attributes that are true, or have a true element, in an object of marks.
func marked(marks json.RawMessage) (names []andyx.Setting) {
	if !bytes.Contains(marks, []byte("true")) { // most of a large plan
		return nil
	}
	flat, _ := flatten(marks)
	for name, mark := range flat {
		if isTrue(mark) || mark[0] == '[' && bytes.Contains(mark, []byte("true")) {
			names = append(names, andyx.Setting(name))
		}
	}
	return names
}

// action leaves out that a resource is forgotten, because its object stays on the node.
func (r resourceChange) action() (action review.Action, createsFirst bool, err error) {
	actions := slices.DeleteFunc(slices.Clone(r.Change.Actions), func(a tfjson.Action) bool { return a == tfjson.ActionForget })
	i := slices.Index([]bool{
		review.NoOp: actions.NoOp(), review.Create: actions.Create(), review.Update: actions.Update(),
		review.Replace: actions.Replace(), review.Delete: actions.Delete(),
	}, true)
	if i < 0 {
		return 0, false, errAction
	}
	return review.Action(i), actions.CreateBeforeDestroy(), nil
}

// addTo adds the resource's change to a plan, unless it is another provider's, or the plan leaves no object for it.
func (r resourceChange) addTo(plan *review.Plan, b block) error {
	if !r.ours() {
		return nil
	}
	if slices.Contains(r.Change.Actions, tfjson.ActionForget) {
		plan.Forgets = append(plan.Forgets, r.subject(plan.File, r.Change.Before))
	}
	if r.Change.Actions.Forget() {
		return nil
	}
	action, createsFirst, actionErr := r.action()
	before, beforeErr := parseAttributes(r.Change.Before, nil)
	after, afterErr := before, error(nil)
	if action != review.NoOp {
		after, afterErr = parseAttributes(r.Change.After, r.Change.AfterUnknown)
	}
	declaration := finding.Resource{Address: r.Address, File: plan.File, Fingerprint: cmp.Or(after.fingerprint(), before.fingerprint())}
	switch err := cmp.Or(actionErr, beforeErr, afterErr); {
	case err != nil:
		return err
	case action == review.NoOp && before.values == nil: // the refresh found it gone, and nothing declares it
		return nil
	case r.Type == tokenType:
		c := &review.TokenChange{Resource: declaration, Action: action, Unordered: b.unordered, Imports: bool(r.Change.Importing), MovedFrom: r.PreviousAddress}
		plan.Tokens = append(plan.Tokens, c)
		return r.describeToken(c, before, after)
	case r.kind() == andyx.Node:
		return errType
	}
	c := &review.Change{
		Resource: declaration, Action: action, Kind: r.kind(), Unordered: b.unordered, Sensitive: r.sensitive(),
		CreatesFirst: createsFirst, Adopts: b.adopts, AdoptsByDefault: b.adoptsByDefault,
		Imports: bool(r.Change.Importing), MovedFrom: r.PreviousAddress, ProtectedAfter: isTrue(after.values["deletion_protection"]),
	}
	plan.Objects = append(plan.Objects, c)
	return describeObject(c, before, after, b)
}

func describeObject(c *review.Change, before, after attributes, b block) (err error) {
	if c.Action != review.Create {
		prior, err := before.object(c.Kind)
		if err != nil {
			return err
		}
		c.From, c.Prior, c.ProtectedBefore = prior.Path, prior.Settings, isTrue(before.values["deletion_protection"])
		c.Drift.Applied, _ = unmarshal[map[andyx.Setting]string](before.values["drifted_arguments"]) // only a level has it
	}
	if c.Action == review.Delete {
		return nil
	}
	c.UnknownKeys = b.unknownKeys
	switch {
	case c.Action == review.NoOp:
		c.To = c.From
		return nil
	case c.Action == review.Update:
		c.To = c.From
	case after.isUnknown(nameArgument):
		c.UnknownID = nameArgument
	case after.isUnknown(c.Kind.ParentArgument()):
		c.UnknownID = c.Kind.ParentArgument()
	default:
		c.To, err = after.path(c.Kind)
		if err != nil {
			return err
		}
	}
	if c.UnknownID != "" {
		c.Parent, _ = andyx.ParsePath(c.Kind.Parent(), after.text(c.Kind.ParentArgument())) // zero if it is not known
		c.Name = after.text(nameArgument)
	}
	c.Patch, c.Unknown, err = after.patch(c.Kind)
	maps.DeleteFunc(c.Patch, func(s andyx.Setting, _ andyx.Value) bool { return c.Action != review.Update && s.Among(b.omitted) })
	// While the id is not known, a create-only argument is also unknown when it is left out.
	c.Unknown = slices.DeleteFunc(c.Unknown, func(s andyx.Setting) bool { return s.Among(c.Kind.CreateOnly()) && !s.Among(b.computed) })
	return err
}

func (r resourceChange) describeToken(c *review.TokenChange, before, after attributes) error {
	if c.Action == review.Update && after.isUnknown("key") { // a rotation under keep_previous
		c.Action = review.Replace
	}
	c.Sensitive, c.Unknown = r.sensitive(), marked(r.Change.AfterUnknown)
	var priorErr, plannedErr error
	if c.Action != review.Create {
		c.Prior, priorErr = before.token()
	}
	if c.Action != review.Delete {
		c.Planned, plannedErr = after.token()
	}
	return cmp.Or(priorErr, plannedErr)
}
