#!/usr/bin/env bash
# review.sh ENVIRONMENT [FLAGS] reviews all of its plans together. The status is 2 if the policy stops them.
source ci/common.sh

files=("${states[@]/%//$plan.json}")
trap 'rm -f "${files[@]}"' EXIT
for state in "${states[@]}"; do
  in_state "$state" show -json "$plan" >"$state/$plan.json"
done
terraform-provider-andyx review --policy "$policy" "$@" "${files[@]}"
