package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

// normalizer maps each way of writing a value to one form, or says why the text is no such value.
// It validates the configuration, and keeps the earlier form of an unchanged value both in a plan and
// after a read. The framework's semantic equality would cover only the read.
type normalizer func(text string) (string, error)

var (
	normalizeName normalizer = func(text string) (string, error) { return text, andyx.ValidateName(text) }

	normalizeTokenDescription normalizer = func(text string) (string, error) { return andyx.NormalizeJSON(text), nil }

	normalizeTTL normalizer = func(text string) (string, error) {
		ttl, err := andyx.ParseTTL(text)
		return ttl.String(), err
	}

	normalizeInstant normalizer = func(text string) (string, error) {
		t, err := andyx.ParseInstant(text)
		return instant(t).ValueString(), err
	}
)

// normalizeSetting is for a description or an enumeration.
func normalizeSetting(setting andyx.Setting) normalizer {
	return func(text string) (string, error) {
		value, err := setting.Parse(text)
		parsed, _ := value.(andyx.Text)
		if setting == andyx.SettingDescription {
			return andyx.NormalizeJSON(string(parsed)), andyx.ValidateDescription(string(parsed))
		}
		return string(parsed), err
	}
}

// normalizeID takes any id between two depths that has a URL.
func normalizeID(top, bottom andyx.Kind) normalizer {
	return func(text string) (string, error) {
		p, err := andyx.ParsePathWithin(top, bottom, text)
		return p.ID(), err
	}
}

// normalizeParent also holds the id to the limits, because a harmful name harms from anywhere in a path.
func normalizeParent(kind andyx.Kind) normalizer {
	return func(text string) (string, error) {
		p, err := andyx.ParsePath(kind, text)
		if err != nil {
			return "", err
		}
		return p.ID(), p.Validate()
	}
}

func isSet(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

// keep returns prior if it is equivalent to next.
func (n normalizer) keep(prior, next types.String) types.String {
	if !isSet(prior) || !isSet(next) || prior.Equal(next) {
		return next
	}
	a, errA := n(prior.ValueString())
	b, errB := n(next.ValueString())
	if errA == nil && errB == nil && a == b {
		return prior
	}
	return next
}

func (n normalizer) Description(context.Context) string {
	return "An equivalent value plans no change."
}

func (n normalizer) MarkdownDescription(ctx context.Context) string { return n.Description(ctx) }

func (n normalizer) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !isSet(req.ConfigValue) {
		return
	}
	if _, err := n(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.Append(invalid(req.Path, err))
	}
}

func (n normalizer) PlanModifyString(_ context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	resp.PlanValue = n.keep(req.StateValue, req.PlanValue)
}
