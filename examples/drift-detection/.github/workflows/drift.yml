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

jobs:
  # The node deletes expired messages every 30 minutes. This job can find a shortened TTL before that.
  quick:
    if: github.event.schedule == '*/10 * * * *'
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
        run: bash .github/install-andyx.sh
      - name: Pull the states
        run: bash .github/pull-states.sh
      - name: Look for danger
        run: |
          terraform-provider-andyx drift --quick --fail-on danger --policy andyx-policy.hcl --format markdown \
            "$RUNNER_TEMP"/states/*.tfstate | tee "$RUNNER_TEMP/drift.md" "$GITHUB_STEP_SUMMARY"
      # A check that could not run pages too. Otherwise an expired password would turn the alarm off.
      - name: Page
        if: failure()
        env:
          PAGER_URL: ${{ secrets.ANDYX_PAGER_URL }}
          RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          text='Andy X could not be checked for drift.'
          if [ -s "$RUNNER_TEMP/drift.md" ]; then
            text='Andy X has dangerous drift.'
          fi
          curl --fail --silent --show-error --max-time 30 --retry 3 --header 'Content-Type: application/json' \
            --data "{\"text\": \"$text $RUN_URL\"}" "${PAGER_URL:?Set the secret ANDYX_PAGER_URL.}"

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
        run: bash .github/install-andyx.sh
      - name: Pull the states
        run: bash .github/pull-states.sh
      - name: Compare everything
        run: |
          terraform-provider-andyx drift --policy andyx-policy.hcl --format markdown \
            "$RUNNER_TEMP"/states/*.tfstate | tee "$RUNNER_TEMP/drift.md" "$GITHUB_STEP_SUMMARY"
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
          path: ${{ runner.temp }}/drift.md
          retention-days: 90
