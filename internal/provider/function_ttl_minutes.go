package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-andyx/internal/andyx"
)

type ttlMinutesFunction struct{}

var _ function.Function = ttlMinutesFunction{}

func (ttlMinutesFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "ttl_minutes"
}

func (ttlMinutesFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:             "Convert a TTL to minutes",
		MarkdownDescription: "Returns a TTL in minutes, so that two can be compared.",
		Parameters:          []function.Parameter{function.StringParameter{Name: "ttl", MarkdownDescription: "The TTL." + ttlDoc}},
		Return:              function.Int64Return{},
	}
}

func (ttlMinutesFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	resp.Error = req.Arguments.Get(ctx, &text)
	if resp.Error != nil {
		return
	}
	ttl, err := andyx.ParseTTL(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, int64(ttl))
}
