#!/usr/bin/env bash
# Lists every finding, old ones and warnings too, in the run's summary and in $RUNNER_TEMP/drift.md.
set -euo pipefail

flags=(--policy andyx-policy.hcl --format markdown)
if [ "$KIND" = quick ]; then
  flags+=(--quick)
fi

terraform-provider-andyx drift "${flags[@]}" "$RUNNER_TEMP"/states/*.tfstate |
  tee "$RUNNER_TEMP/drift.md" "$GITHUB_STEP_SUMMARY"
