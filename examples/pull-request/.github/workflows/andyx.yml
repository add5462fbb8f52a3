name: Andy X

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
  # A token with rotate_before rotates only in an apply, so one runs even when nobody merges.
  schedule:
    - cron: "23 9 * * *"

permissions:
  contents: read

defaults:
  run:
    shell: bash # naming the shell turns on pipefail

# Each secret goes only to the steps that need it. A pull request runs code that nobody has approved yet, so only the
# apply step gets the admin role.
env:
  TF_IN_AUTOMATION: "1"
  PROVIDER_URL: ${{ vars.ANDYX_PROVIDER_URL }}
  PROVIDER_SHA256: ${{ vars.ANDYX_PROVIDER_SHA256 }}

# GitHub signals only the first process of a cancelled step. With exec, that is the script, which stops Terraform cleanly.
jobs:
  review:
    if: github.event_name == 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        environment: [staging, production]
    runs-on: ubuntu-latest
    environment: ${{ matrix.environment }}-read
    env:
      ENVIRONMENT: ${{ matrix.environment }}
      ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
    permissions:
      contents: read
      pull-requests: write
    # An older run must not overwrite the comment of a newer one.
    concurrency:
      group: andyx-review-${{ matrix.environment }}-${{ github.ref }}
      cancel-in-progress: true
    steps:
      # This is the pull request merged into main, so the review uses the same policy and accept files as the apply.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - &terraform
        uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false # the wrapper copies the plan's JSON, token secrets included, into step outputs
      - &provider
        name: Install the provider
        run: exec bash .github/install-andyx.sh
      # Without the lock, a cancelled run cannot leave the state locked. These plans are never applied.
      - name: Plan
        env: &readonly
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash ci/plan.sh "$ENVIRONMENT" -lock=false
      - &review
        name: Review
        env: *readonly
        run: bash ci/review.sh "$ENVIRONMENT" --format markdown | tee "$RUNNER_TEMP/review.md" "$GITHUB_STEP_SUMMARY"
      - name: Post or update the comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ secrets.ANDYX_COMMENT_TOKEN || github.token }} # with github.token, a mention notifies no team
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: exec bash .github/comment.sh "$ENVIRONMENT" "$RUNNER_TEMP/review.md"

  staging:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    environment: staging
    env:
      ENVIRONMENT: staging
      ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
    # Overlapping writes can stop a node from starting again, so applies wait for each other.
    concurrency: andyx-apply-staging
    outputs:
      commit: ${{ steps.commit.outputs.STAGED }}
    steps: &apply
      - uses: actions/checkout@v7
        with:
          ref: main # a run that is repeated later must not bring back an old configuration or policy
          persist-credentials: false
      - name: Check the commit
        id: commit
        run: bash ci/check-commit.sh >>"$GITHUB_OUTPUT"
      - *terraform
      - *provider
      - name: Plan
        env: *readonly
        run: exec bash ci/plan.sh "$ENVIRONMENT" -lock-timeout=5m
      # The node may have changed since the pull request's review, and a scheduled run has had none.
      - *review
      - name: Apply
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_ADMIN_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_ADMIN_PASSWORD }}
        run: exec bash ci/apply.sh "$ENVIRONMENT"

  production:
    needs: staging
    runs-on: ubuntu-latest
    environment: production
    env:
      ENVIRONMENT: production
      ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
      STAGED: ${{ needs.staging.outputs.commit }}
    concurrency: andyx-apply-production
    steps: *apply
