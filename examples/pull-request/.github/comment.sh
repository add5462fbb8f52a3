#!/usr/bin/env bash
# Keeps the review, which is in the file that is named, in one comment on the pull request.
set -euo pipefail

marker='<!-- andyx -->'
body=$RUNNER_TEMP/comment.md
echo "$marker" >"$body"
if [ -s "$1" ]; then
  cat "$1" >>"$body"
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
