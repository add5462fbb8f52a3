#!/usr/bin/env bash
# apply.sh ENVIRONMENT applies its plans one after another. With the policy, the provider checks each change again before it writes.
source ci/common.sh

ANDYX_POLICY_FILE=$(realpath "$policy")
export ANDYX_POLICY_FILE
for state in "${states[@]}"; do
  in_state "$state" apply -lock-timeout=5m "$plan"
done
