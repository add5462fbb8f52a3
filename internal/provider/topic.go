package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var topicType = objectType{
	kind:      andyx.Topic,
	doc:       "A topic: a stream of messages. It inherits its retention and authorization from the levels above it.",
	arguments: func() []argument { return []argument{descriptionArgument(), storageArgument()} },
}

type topicModel struct {
	objectModel
	ComponentID types.String `tfsdk:"component_id"`
	Description types.String `tfsdk:"description"`
	Storage     types.Object `tfsdk:"storage"`
}

func (m *topicModel) parent() *types.String { return &m.ComponentID }

func (m *topicModel) bind(s *andyx.Settings) []binding {
	return []binding{bindDescription(&m.Description, &s.Description), bindStorage(&m.Storage, s)}
}

type topicResourceModel struct {
	topicModel
	managed
}

type topicDataModel struct {
	topicModel
	inherited
}

func newTopicResource() resource.Resource { return newObjectResource[topicResourceModel](topicType) }

func newTopicDataSource() datasource.DataSource {
	return newObjectDataSource[topicDataModel](topicType)
}
