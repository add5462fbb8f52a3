#!/usr/bin/env bash
# Compares the node of $ENVIRONMENT with the states and with the earlier result, and sets the output `danger` if a danger is new.
set -euo pipefail

earlier=earlier/$ENVIRONMENT-$KIND.json
result=$RUNNER_TEMP/drift.json
flags=(--fail-on danger --format json)
if [ "$KIND" = quick ]; then
  flags+=(--quick)
fi

drift() {
  status=0
  bash ci/drift.sh "$ENVIRONMENT" "${flags[@]}" "$@" >"$result" || status=$?
}

drift --since "$earlier"
# A damaged file would fail every run from now on. Without it, every danger pages once more.
if [ "$status" = 1 ] && [ -e "$earlier" ]; then
  echo 'Trying again without the earlier result.' >&2
  drift
fi

case $status in
  0) ;;
  2) echo 'danger=true' >>"$GITHUB_OUTPUT" ;;
  *) exit "$status" ;;
esac
mkdir -p earlier
cp "$result" "$earlier"
