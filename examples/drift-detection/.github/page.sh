#!/usr/bin/env bash
# Pages after a failed check. One that could not run pages too, or an expired password would turn the alarm off.
set -euo pipefail

text='Andy X could not be checked for drift.'
if [ -s "$RUNNER_TEMP/drift.md" ]; then
  text='Andy X has dangerous drift.'
fi
curl --fail --silent --show-error --max-time 30 --retry 3 --header 'Content-Type: application/json' \
  --data "{\"text\": \"$text $RUN_URL\"}" "${PAGER_URL:?Set the secret ANDYX_PAGER_URL.}"
