#!/bin/sh
# Run it in an initialised configuration, with readonly credentials. Arguments go to the plan.
# Exit status: 0 clean, 2 drifted, 1 failed. TERRAFORM names the CLI, such as tofu.
set -u
cli=${TERRAFORM:-terraform}

finish() {
  echo "$2"
  exit "$1"
}

# A saved plan holds secrets.
scratch=$(mktemp -d) || finish 1 Failed.
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

"$cli" plan -detailed-exitcode -input=false -lock=false -no-color -out="$scratch/plan" "$@"
status=$?
[ "$status" = 0 ] || [ "$status" = 2 ] || finish 1 Failed.

# A failed check does not change the exit status, so look for one in the plan.
"$cli" show -json "$scratch/plan" >"$scratch/plan.json" || finish 1 Failed.
a_check_has() {
  grep -q '"to_display":"[^"]*"[^{}]*},"status":"'"$1"'"' "$scratch/plan.json"
}
a_check_has error && finish 1 Failed.
a_check_has fail && finish 2 Drifted.
[ "$status" = 2 ] && finish 2 Drifted.
finish 0 Clean.
