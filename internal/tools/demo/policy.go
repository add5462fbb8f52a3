package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"terraform-provider-andyx/internal/harness"
)

const (
	policyFile    = "andyx-policy.hcl"
	strictPolicy  = "fail_on = [\"danger\"]\n"
	acceptedBlock = `accept "retention-shortened" "default/shop" {
  ttl     = "7d"
  expires = %q
  reason  = "Orders and payments keep their own archives."
}
`
	newTopic = `
resource "andyx_topic" "cancelled" {
  component_id = andyx_component.orders.id
  name         = "cancelled"
}
`
)

// passHarmlessChange shows what a reviewer reads when nothing is lost.
func passHarmlessChange(ctx context.Context, w *harness.Workspace, binary string) error {
	heading("An apply repairs that. Then we add a topic. The review passes, and says what the topic inherits")
	if _, err := quietly(ctx, w, "apply", "-auto-approve"); err != nil {
		return err
	}
	if err := errors.Join(
		os.WriteFile(filepath.Join(w.Dir, "cancelled.tf"), []byte(newTopic), 0o600),
		os.WriteFile(filepath.Join(w.Dir, policyFile), []byte(strictPolicy), 0o600),
	); err != nil {
		return err
	}
	return review(ctx, w, binary, 0)
}

// stopAndAccept shortens a retention that another team's topic inherits.
func stopAndAccept(ctx context.Context, w *harness.Workspace, node harness.RawClient, binary string) error {
	heading("We apply that plan. Then another team adds the topic default/shop/payments/settled, outside this state")
	if _, err := quietly(ctx, w, "apply", "tfplan"); err != nil {
		return err
	}
	for _, id := range []string{"default/shop/payments", "default/shop/payments/settled"} {
		fmt.Printf("POST /api/v3%s\n", harness.Route(id))
		if _, err := node.Must(http.MethodPost, harness.Route(id), "{}"); err != nil {
			return err
		}
	}
	main, policy := filepath.Join(w.Dir, "main.tf"), filepath.Join(w.Dir, policyFile)
	config, err := os.ReadFile(main)
	if err != nil {
		return err
	}
	config = bytes.Replace(config, []byte(`hard_ttl = "30d"`), []byte(`hard_ttl = "7d"`), 1)
	if err := os.WriteFile(main, config, 0o600); err != nil {
		return err
	}
	gated := *w
	gated.Env = append([]string{"ANDYX_POLICY_FILE=" + policyFile}, w.Env...)

	heading("We shorten the product's hard TTL from 30d to 7d. With no setting at all, the provider refuses")
	if err := show(ctx, w, 1, "apply", "-auto-approve"); err != nil {
		return err
	}
	heading("A pipeline plans with ANDYX_WARN_ONLY. The review then shows whose topics lose messages, and fails")
	if err := review(ctx, w, binary, 2); err != nil {
		return err
	}
	heading("If we apply the plan anyway, the policy in ANDYX_POLICY_FILE stops it before the write")
	if err := show(ctx, &gated, 1, "apply", "tfplan"); err != nil {
		return err
	}

	heading("Both teams agree, so we add this to " + policyFile)
	accepted := fmt.Sprintf(acceptedBlock, time.Now().UTC().AddDate(0, 0, 14).Format(time.DateOnly))
	fmt.Print(accepted)
	if err := os.WriteFile(policy, []byte(strictPolicy+accepted), 0o600); err != nil {
		return err
	}
	heading("The review still shows the loss, and passes")
	if err := review(ctx, w, binary, 0); err != nil {
		return err
	}
	heading("Now the plan applies")
	return show(ctx, &gated, 0, "apply", "tfplan")
}

// review saves a plan as tfplan, without the policy, and reviews it with the policy.
func review(ctx context.Context, w *harness.Workspace, binary string, wantStatus int) error {
	cli := filepath.Base(w.CLI)
	fmt.Printf("$ ANDYX_WARN_ONLY=true %s plan -out=tfplan\n$ %s show -json tfplan | %s review --policy %s\n\n", cli, cli, filepath.Base(binary), policyFile)
	planning := *w
	planning.Env = append([]string{"ANDYX_WARN_ONLY=true"}, w.Env...)
	if _, err := quietly(ctx, &planning, "plan", "-out=tfplan"); err != nil {
		return err
	}
	return pipe(ctx, w, []string{"show", "-json", "tfplan"}, binary, wantStatus, "review", "--policy", policyFile)
}
