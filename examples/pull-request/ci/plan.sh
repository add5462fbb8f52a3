#!/usr/bin/env bash
# Saves a plan as tfplan. Its arguments go to `terraform plan`.
set -euo pipefail

# A failed plan cannot be reviewed, so the provider only warns here. Never set this for the apply.
export ANDYX_WARN_ONLY=true
unset ANDYX_POLICY_FILE

terraform init -input=false
# A cancelled job may signal only its first process. With exec that is Terraform, which then stops cleanly.
exec terraform plan -input=false -out=tfplan "$@"
