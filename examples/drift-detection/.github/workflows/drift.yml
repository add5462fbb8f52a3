name: Andy X drift

on:
  schedule:
    - cron: "*/10 * * * *" # if you change this, change the `if` of both jobs too
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash # naming the shell turns on pipefail

env:
  TF_IN_AUTOMATION: "1"
  TF_INPUT: "0"
  ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
  ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
  ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
  PROVIDER_URL: ${{ vars.ANDYX_PROVIDER_URL }}
  PROVIDER_SHA256: ${{ vars.ANDYX_PROVIDER_SHA256 }}
  RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}

# The timeouts are on the steps. A step that times out fails and pages, but a job that times out is only cancelled.
jobs:
  # The node deletes expired messages every 30 minutes. This job can find a shortened TTL before that.
  quick:
    if: github.event.schedule == '*/10 * * * *'
    concurrency: andyx-drift-quick
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false # the wrapper copies each state, token secrets included, into step outputs
      - name: Install the provider
        timeout-minutes: 3
        run: bash .github/install-andyx.sh
      - name: Pull the states
        timeout-minutes: 5
        run: bash .github/pull-states.sh
      - name: Look for danger
        timeout-minutes: 5
        run: |
          terraform-provider-andyx drift --quick --fail-on danger --policy andyx-policy.hcl --format markdown \
            "$RUNNER_TEMP"/states/*.tfstate | tee "$RUNNER_TEMP/drift.md" "$GITHUB_STEP_SUMMARY"
      - name: Page
        if: failure()
        env:
          PAGER_URL: ${{ secrets.ANDYX_PAGER_URL }}
        run: bash .github/page.sh

  # This job runs at night, and when you start the workflow by hand.
  full:
    if: github.event.schedule != '*/10 * * * *'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - name: Install the provider
        timeout-minutes: 3
        run: bash .github/install-andyx.sh
      - name: Pull the states
        timeout-minutes: 5
        run: bash .github/pull-states.sh
      - name: Compare everything
        timeout-minutes: 60
        run: |
          terraform-provider-andyx drift --policy andyx-policy.hcl --format markdown \
            "$RUNNER_TEMP"/states/*.tfstate | tee "$RUNNER_TEMP/drift.md" "$GITHUB_STEP_SUMMARY"
      # Some dangers show only in a full run, such as a damaged topic. The JSON also has what the Markdown cuts off.
      - name: Page, unless there are only warnings
        if: failure()
        timeout-minutes: 60
        env:
          PAGER_URL: ${{ secrets.ANDYX_PAGER_URL }}
        run: |
          if [ ! -s "$RUNNER_TEMP/drift.md" ] ||
            ! terraform-provider-andyx drift --fail-on danger --policy andyx-policy.hcl --format json \
              "$RUNNER_TEMP"/states/*.tfstate >"$RUNNER_TEMP/drift.json"; then
            bash .github/page.sh
          fi
      - name: Say when there is no result
        if: failure()
        run: |
          if [ ! -s "$RUNNER_TEMP/drift.md" ]; then
            echo '**Andy X could not be checked for drift.** The log of this run says why.' >"$RUNNER_TEMP/drift.md"
          fi
      - name: Keep the result
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: drift
          path: ${{ runner.temp }}/drift.*
          retention-days: 90
