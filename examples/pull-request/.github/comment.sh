#!/usr/bin/env bash
# comment.sh ENVIRONMENT FILE keeps the review, which is in that file, in the environment's own comment on the pull request.
set -euo pipefail

marker="<!-- andyx $1 -->"
body=$RUNNER_TEMP/comment.md
printf '%s\n## %s\n\n' "$marker" "$1" >"$body"
if [ -s "$2" ]; then
  cat "$2" >>"$body"
else
  # Otherwise the comment would keep the verdict of an earlier commit.
  echo '**Andy X: this change could not be reviewed.** The log of the failed check says why.' >>"$body"
fi

# `gh pr comment --edit-last` could overwrite the comment of another workflow.
issues=repos/$GITHUB_REPOSITORY/issues
id=$(gh api "$issues/$PULL_REQUEST/comments" --paginate --jq ".[] | select(.body | startswith(\"$marker\")) | .id" | sed -n 1p)
if [ -n "$id" ]; then
  gh api --method PATCH "$issues/comments/$id" --silent --field "body=@$body"
else
  gh api --method POST "$issues/$PULL_REQUEST/comments" --silent --field "body=@$body"
fi
