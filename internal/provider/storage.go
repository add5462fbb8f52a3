package provider

import (
	"context"
	"fmt"

	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-andyx/internal/andyx"
)

var storageDocs = map[andyx.Setting]string{
	andyx.SettingWriteBufferSize:   "Size of one in-memory write buffer, in bytes.",
	andyx.SettingMaxWriteBuffers:   "Maximum number of write buffers in memory.",
	andyx.SettingBufferToMaintain:  "Number of flushed write buffers to keep in memory. Despite the name, it is not a size in bytes.",
	andyx.SettingBuffersToMerge:    "Minimum number of write buffers that are merged into one flush.",
	andyx.SettingCompactionThreads: "Compaction threads, at most 256. The node starts every one.",
	andyx.SettingFlushThreads:      "Flush threads, at most 256. The node starts every one.",
}

func storageArgument() argument {
	const doc = "The topic's RocksDB settings."
	taken, reported := map[string]schema.Attribute{}, map[string]datasourceschema.Attribute{}
	for setting := range storageDocs {
		taken[nestedName(setting)] = schema.Int64Attribute{
			MarkdownDescription: fmt.Sprintf("%s The default is `%s`.", storageDocs[setting], setting.Default()),
			Optional:            true, Computed: true,
			Validators:    []validator.Int64{storageValidator(setting)},
			PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()},
		}
		reported[nestedName(setting)] = datasourceschema.Int64Attribute{MarkdownDescription: storageDocs[setting], Computed: true}
	}
	return argument{andyx.SettingStorage,
		schema.SingleNestedAttribute{
			MarkdownDescription: doc + fixedDoc + " No value may be negative. A value that you leave out gets its default on a new " +
				"topic, and keeps the node's value on an existing one.",
			Optional: true, Computed: true, Attributes: taken,
			PlanModifiers: []planmodifier.Object{objectplanmodifier.UseStateForUnknown()},
		},
		datasourceschema.SingleNestedAttribute{MarkdownDescription: doc, Computed: true, Attributes: reported},
	}
}

type storageValidator andyx.Setting

func (storageValidator) Description(context.Context) string { return "A number that the node can use." }

func (v storageValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (v storageValidator) ValidateInt64(_ context.Context, req validator.Int64Request, resp *validator.Int64Response) {
	if !isSet(req.ConfigValue) {
		return
	}
	if err := andyx.ValidateStorage(andyx.Setting(v), req.ConfigValue.ValueInt64()); err != nil {
		resp.Diagnostics.Append(invalid(req.Path, err))
	}
}
