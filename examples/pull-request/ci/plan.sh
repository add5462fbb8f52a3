#!/usr/bin/env bash
# plan.sh ENVIRONMENT [FLAGS] saves a plan for each state. The flags go to `terraform plan`.
source ci/common.sh

# A failed plan cannot be reviewed, so the provider only warns here. Never set this for the apply.
export ANDYX_WARN_ONLY=true
unset ANDYX_POLICY_FILE

rm -f "${states[@]/%//$plan}" # or an earlier plan could be reviewed in place of one that fails
for state in "${states[@]}"; do
  init "$state"
  in_state "$state" plan -out="$plan" "$@"
done
