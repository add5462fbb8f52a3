package tffile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// No error repeats any of the input, because plans and states hold secrets. Those of encoding/json do, so none is wrapped.
var (
	errEmpty     = errors.New("the input is empty, so the command that should have written it may have failed")
	errCutOff    = errors.New("the JSON is cut off, so the command that wrote it may have been stopped")
	errBinary    = errors.New("this is a saved plan in its binary form, not JSON")
	errStream    = errors.New("this is the log that `plan -json` or `apply -json` prints, which lacks the values")
	errEncrypted = errors.New("OpenTofu has encrypted this file, and only `tofu` with its key can read it")
	errSeveral   = errors.New("the input holds more than one JSON document, and each needs a file of its own")
	errWrapped   = errors.New("there is other text around the JSON, from a wrapper or from standard error " +
		"(with hashicorp/setup-terraform, set `terraform_wrapper: false`)")
	errBackend  = errors.New("this is .terraform/terraform.tfstate, which only names the backend and holds no resources")
	errRedacted = errors.New("this is HCP Terraform's redacted plan, which lacks the configuration and the prior state " +
		"(its API has the whole plan at json-output, in place of json-output-redacted)")
	errNotJSON = errors.New("the input is not JSON")
)

// present records that a field is there, without decoding its value.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// header is the top-level fields that tell the CLI's files apart. A document embeds it, so that one pass decodes both.
type header struct {
	FormatVersion string  `json:"format_version"`
	PlannedValues present `json:"planned_values"` // a plan
	Values        present `json:"values"`         // a state from `show -json`
	Lineage       string  `json:"lineage"`        // a raw state
	Backend       present `json:"backend"`
	PlanFormat    present `json:"plan_format_version"`
	EncryptedData present `json:"encrypted_data"`
	Level         present `json:"@level"` // a line of a log
}

func (h *header) isState() bool { return bool(h.Values) || h.Lineage != "" }

func (h *header) isFile() bool { return h.FormatVersion != "" || h.Lineage != "" }

// check refuses the JSON files that no command reads.
func (h *header) check() error {
	switch {
	case bool(h.EncryptedData):
		return errEncrypted
	case bool(h.Backend):
		return errBackend
	case bool(h.PlanFormat):
		return errRedacted
	case bool(h.Level):
		return errStream
	}
	return nil
}

// document is a file's JSON. Its check says whether that is the wanted kind of file.
type document interface{ check() error }

// decode fills in a document, or says what the input is instead.
func decode(data []byte, into document) error {
	err := json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return sniff(data, syntax.Offset)
	}
	// A field of the wrong type does not stop the decoding, and the wrong kind of file is the likelier cause.
	if err := into.check(); err != nil {
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the field %s has a type that Terraform does not write", mismatch.Field)
	}
	return err
}

// sniff names what the input is, given that it stops being one JSON value at an offset.
func sniff(data []byte, offset int64) error {
	text := bytes.TrimSpace(bytes.TrimSuffix(data, []byte("\uFFFD"))) // half a character of UTF-16
	switch {
	case len(text) == 0:
		return errEmpty
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errBinary
	}
	var first, second header
	values := json.NewDecoder(bytes.NewReader(text))
	err := values.Decode(&first)
	_, damaged := errors.AsType[*json.SyntaxError](err)
	has := func(field string) bool { return bytes.Contains(text, []byte(`"`+field+`"`)) }
	switch {
	case text[0] == '{' && errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	case text[0] == '{' && damaged:
		return fmt.Errorf("the JSON is damaged at byte %d", offset)
	case first.isFile() && values.Decode(&second) == nil && second.isFile():
		return errSeveral
	case has("format_version") || has("lineage"):
		return errWrapped
	case has("@level"):
		return errStream
	}
	return errNotJSON
}
