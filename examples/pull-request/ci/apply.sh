#!/usr/bin/env bash
# Applies tfplan. With the policy, the provider checks each change again just before it writes.
set -euo pipefail

export ANDYX_POLICY_FILE=$PWD/andyx-policy.hcl
exec terraform apply -input=false -lock-timeout=5m tfplan
