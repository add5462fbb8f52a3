#!/usr/bin/env bash
# drift.sh ENVIRONMENT [FLAGS] compares its node with all of its states. The status is 2 if they differ. It takes no state lock.
source ci/common.sh

pulled=$environment.tfstate.pulled
files=("${states[@]/%//$pulled}")
trap 'rm -f "${files[@]}"' EXIT
for state in "${states[@]}"; do
  init "$state" >&2
  in_state "$state" state pull >"$state/$pulled"
  # drift only notes an empty state beside others, and that team's settings would go unchecked.
  if ! grep -q '"type": *"andyx_' "$state/$pulled"; then
    echo "The state of $state holds no Andy X resource in $environment. Check its backend, or leave it out in ci/config.sh." >&2
    exit 1
  fi
done
terraform-provider-andyx drift --policy "$policy" "$@" "${files[@]}"
