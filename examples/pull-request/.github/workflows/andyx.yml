name: Andy X

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash # naming the shell turns on pipefail

# Each secret goes only to the steps that need it. A pull request runs code that nobody has approved yet, so only the
# apply step gets the admin role.
env:
  TF_IN_AUTOMATION: "1"
  ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
  PROVIDER_URL: ${{ vars.ANDYX_PROVIDER_URL }}
  PROVIDER_SHA256: ${{ vars.ANDYX_PROVIDER_SHA256 }}

# GitHub signals only the first process of a cancelled step. With exec, that is Terraform, which then stops cleanly.
jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    # An older run must not overwrite the comment of a newer one.
    concurrency:
      group: andyx-review-${{ github.ref }}
      cancel-in-progress: true
    steps:
      # This is the pull request merged into main, so the review uses the same policy and accept files as the apply.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false # the wrapper copies the plan's JSON, token secrets included, into step outputs
      - name: Install the provider
        run: exec bash .github/install-andyx.sh
      # Without the lock, a cancelled run cannot leave the state locked. This plan is never applied.
      - name: Plan
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash ci/plan.sh -lock=false
      - name: Review
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash ci/review.sh "$RUNNER_TEMP/review.md" "$GITHUB_STEP_SUMMARY"
      - name: Post or update the comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ secrets.ANDYX_COMMENT_TOKEN || github.token }} # with github.token, a mention notifies no team
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: exec bash .github/comment.sh "$RUNNER_TEMP/review.md"

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: andyx
    # Overlapping writes can stop a node from starting again, so applies wait for each other.
    concurrency:
      group: andyx-apply
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          ref: main # a run that is repeated later must not bring back an old configuration or policy
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - name: Install the provider
        run: exec bash .github/install-andyx.sh
      - name: Plan
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash ci/plan.sh -lock-timeout=5m
      # The node may have changed since the pull request's review, and some rules need the whole plan.
      - name: Review
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash ci/review.sh "$GITHUB_STEP_SUMMARY"
      - name: Apply
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_ADMIN_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_ADMIN_PASSWORD }}
        run: exec bash ci/apply.sh
