#!/usr/bin/env bash
# apply.sh ENVIRONMENT applies its plans one after another, if they pass. With the policy, the provider checks each change again before it writes.
source ci/common.sh

# Some rules need all the plans, so the provider alone would let through what a review has stopped.
bash ci/review.sh "$environment"

ANDYX_POLICY_FILE=$(realpath "$policy")
export ANDYX_POLICY_FILE
for state in "${states[@]}"; do
  in_state "$state" apply -lock-timeout=5m "$plan"
done
