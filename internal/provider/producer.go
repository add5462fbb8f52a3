package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var producerType = objectType{
	kind: andyx.Producer,
	doc: "A producer: a named writer of a topic. The node has no update for one, so on v3.0.x a change needs a new " +
		"name, and on other versions it replaces the producer.",
	arguments: func() []argument {
		return []argument{
			requiredFixedArgument(andyx.SettingAccessMode, enumSpelling(andyx.AccessModes),
				"`single` admits one connected instance, and `multiple` any number."),
			fixedDescriptionArgument(),
		}
	},
}

type producerModel struct {
	objectModel
	TopicID     types.String `tfsdk:"topic_id"`
	AccessMode  types.String `tfsdk:"access_mode"`
	Description types.String `tfsdk:"description"`
}

func (m *producerModel) parent() *types.String { return &m.TopicID }

func (m *producerModel) bind(s *andyx.Settings) []binding {
	return []binding{
		bindEnum(&m.AccessMode, &s.AccessMode, andyx.AccessModes),
		bindDescription(&m.Description, &s.Description),
	}
}

type producerResourceModel struct {
	producerModel
	managed
}

type producerDataModel struct {
	producerModel
	inherited
}

func newProducerResource() resource.Resource {
	return newObjectResource[producerResourceModel](producerType)
}

func newProducerDataSource() datasource.DataSource {
	return newObjectDataSource[producerDataModel](producerType)
}
