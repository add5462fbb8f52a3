#!/usr/bin/env bash
# Saves the state of each directory in teams/ as $RUNNER_TEMP/states/TEAM.tfstate. This takes no state lock.
# States hold token secrets: never print or upload them.
set -euo pipefail
umask 077

mkdir "$RUNNER_TEMP/states"
for dir in teams/*/; do
  state=$RUNNER_TEMP/states/$(basename "$dir").tfstate
  terraform -chdir="$dir" init
  terraform -chdir="$dir" state pull >"$state"
  # drift only notes an empty state beside others, and that team's settings would go unchecked.
  if ! grep -q '"type": *"andyx_' "$state"; then
    echo "The state of $dir holds no Andy X resource. Check its backend and its workspace." >&2
    exit 1
  fi
done
