#!/usr/bin/env bash
# Prints the review of tfplan, and copies it to each file that is named. The status is 2 if the policy stops the plan.
set -euo pipefail

terraform show -json tfplan | terraform-provider-andyx review --policy andyx-policy.hcl --format markdown | tee "$@"
