package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// idSetType is a set of ids that are distinct already. It leaves out the framework's search for duplicates,
// which compares every pair and so takes longer than the walk itself on a large node.
type idSetType struct{ types.SetType }

var idSet = idSetType{types.SetType{ElemType: types.StringType}}

func (idSetType) Validate(context.Context, tftypes.Value, path.Path) diag.Diagnostics { return nil }

func (t idSetType) Equal(other attr.Type) bool {
	_, same := other.(idSetType)
	return same || t.SetType.Equal(other)
}
