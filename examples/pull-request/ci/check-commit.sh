#!/usr/bin/env bash
# Prints the commit that a job applies. Production gets staging's as STAGED, and fails if the branch has moved since then.
set -euo pipefail

commit=$(git rev-parse HEAD)
if [ "${STAGED:-$commit}" != "$commit" ]; then
  echo "Staging has not applied $commit yet. The run for that commit will promote it." >&2
  exit 1
fi
echo "STAGED=$commit"
