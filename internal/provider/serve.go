package provider

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// StartedByCLI reports whether Terraform or OpenTofu started this process as a plugin.
func StartedByCLI() bool { return os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" }

// Serve answers the CLI until it hangs up or dies.
//
// The plugin libraries write trace logs even when the CLI will discard them, and the framework holds on to
// every call's context, loggers and all, until the process ends. At a thousand resources that is half of
// the CPU and most of the memory, so both are avoided unless a log was asked for.
func Serve(p provider.Provider) error {
	logged := slices.ContainsFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TF_LOG") && !strings.HasSuffix(entry, "=")
	})
	if !logged {
		if err := errors.Join(os.Setenv("TF_LOG_SDK", "OFF"), os.Setenv("TF_LOG_PROVIDER_ANDYX", "OFF")); err != nil {
			return err
		}
	}
	// A SIGTERM to the process group also reaches the CLI, which stops the provider in order, as on Ctrl-C.
	// SIGPIPE would come from logging to a killed CLI, before the ephemeral tokens are revoked.
	signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
	done := make(chan error, 2)
	go func() { done <- serve(p, logged) }()
	go func() {
		if waitForCLIExit() == nil {
			done <- errors.New("the CLI ended without stopping the provider")
		}
	}()
	return closeProvider(p, <-done)
}

// Debug prints TF_REATTACH_PROVIDERS, and answers every CLI that attaches until Ctrl-C or SIGTERM.
func Debug(p provider.Provider) error {
	stop := tf6server.WithManagedDebugStopSignals([]os.Signal{os.Interrupt, syscall.SIGTERM})
	return closeProvider(p, serve(p, true, tf6server.WithManagedDebug(), stop))
}

func serve(p provider.Provider, logged bool, opts ...tf6server.ServeOpt) error {
	framework := NewServer(p)
	if !logged {
		framework = unlogged{framework}
	}
	return tf6server.Serve(Address, func() tfprotov6.ProviderServer { return framework }, opts...)
}

func closeProvider(p provider.Provider, err error) error {
	if closer, ok := p.(io.Closer); ok {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// unlogged strips the loggers from the calls that are made once for each resource.
type unlogged struct{ Server }

func withoutLoggers[Request, Response any](ctx context.Context, req Request, call func(context.Context, Request) (Response, error)) (Response, error) {
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return call(bare, req)
}

func (s unlogged) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return withoutLoggers(ctx, req, s.Server.ValidateResourceConfig)
}

func (s unlogged) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return withoutLoggers(ctx, req, s.Server.UpgradeResourceState)
}

func (s unlogged) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return withoutLoggers(ctx, req, s.Server.UpgradeResourceIdentity)
}

func (s unlogged) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return withoutLoggers(ctx, req, s.Server.ReadResource)
}

func (s unlogged) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return withoutLoggers(ctx, req, s.Server.PlanResourceChange)
}

func (s unlogged) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return withoutLoggers(ctx, req, s.Server.ApplyResourceChange)
}
