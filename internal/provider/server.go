package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-andyx/internal/andyx"
)

// Server is a provider as the CLI calls it.
type Server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
}

// NewServer serves a provider through the framework.
func NewServer(p provider.Provider) Server {
	framework, _ := providerserver.NewProtocol6(p)().(Server) // its server has every method, though its type does not say so
	return server{framework, p}
}

// server handles what the framework does not pass on.
type server struct {
	Server
	provider provider.Provider
}

// UpgradeResourceState is the only call that shows a tainted resource to a plan without a refresh.
func (s server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if p, ok := s.provider.(*Provider); ok && p.run.Load() != nil && req.RawState != nil {
		p.run.Load().noteHeld(req.TypeName, req.RawState.JSON)
	}
	return s.Server.UpgradeResourceState(ctx, req)
}

// noteHeld leaves it to the framework to report a state that cannot be read.
func (d *providerData) noteHeld(resourceType string, state []byte) {
	var stored struct {
		ID string `json:"id"`
	}
	for _, kind := range andyx.Kinds {
		if kind.ResourceType() != resourceType || json.Unmarshal(state, &stored) != nil {
			continue
		}
		if p, err := andyx.ParsePath(kind, stored.ID); err == nil {
			d.held.Store(p, true)
		}
	}
}

// CallFunction mends OpenTofu's calls, which send a null argument as no bytes at all.
func (s server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	for i, argument := range req.Arguments {
		if argument == nil || len(argument.MsgPack)+len(argument.JSON) == 0 {
			req.Arguments[i] = &tfprotov6.DynamicValue{JSON: []byte("null")}
		}
	}
	return s.Server.CallFunction(ctx, req)
}
