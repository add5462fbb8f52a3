name: Andy X drift

on:
  schedule:
    # The node deletes expired messages every 30 minutes. A quick run can find a shortened TTL before that.
    - cron: "*/10 * * * *" # if you change this, change KIND and the concurrency group too
    # A full run also finds what only a single topic shows, such as damage.
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash # naming the shell turns on pipefail

env:
  KIND: ${{ github.event.schedule == '*/10 * * * *' && 'quick' || 'full' }}
  TF_IN_AUTOMATION: "1"
  TF_INPUT: "0"
  ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
  PROVIDER_URL: ${{ vars.ANDYX_PROVIDER_URL }}
  PROVIDER_SHA256: ${{ vars.ANDYX_PROVIDER_SHA256 }}
  RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}

jobs:
  drift:
    runs-on: ubuntu-latest
    # Two runs of one kind would start from the same earlier result, and both page.
    concurrency: andyx-drift-${{ github.event.schedule == '*/10 * * * *' && 'quick' || 'full' }}
    # Give every step a timeout. A step that times out fails and pages, but a job that times out is only cancelled.
    steps:
      - name: Check out
        timeout-minutes: 3
        uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Terraform
        timeout-minutes: 3
        uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false # the wrapper copies each state, token secrets included, into step outputs
      - name: Install the provider
        timeout-minutes: 3
        run: exec bash .github/install-andyx.sh
      - name: Pull the states
        timeout-minutes: 5
        run: exec bash .github/pull-states.sh
      # A cache entry cannot be changed, so each run saves a new one, and the next run takes the newest of its kind.
      - name: Fetch the earlier result
        timeout-minutes: 3
        uses: actions/cache/restore@v6
        with:
          path: earlier/${{ env.KIND }}.json
          key: andyx-drift-${{ env.KIND }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: andyx-drift-${{ env.KIND }}-
      - name: Look for new danger
        id: check
        timeout-minutes: ${{ env.KIND == 'quick' && 5 || 60 }}
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash .github/find-new-danger.sh
      # A check that could not run pages too, or an expired password would turn the alarm off.
      # This step uses no file of the repository, because the checkout may be what failed.
      - name: Page
        if: failure() || steps.check.outputs.danger == 'true'
        timeout-minutes: 3
        env:
          PAGER_URL: ${{ secrets.ANDYX_PAGER_URL }}
          TEXT: ${{ steps.check.outputs.danger == 'true' && 'Andy X has dangerous drift.' || 'Andy X could not be checked for drift.' }}
        run: |
          curl --fail --silent --show-error --max-time 30 --retry 3 --header 'Content-Type: application/json' \
            --data "{\"text\": \"$TEXT $RUN_URL\"}" "${PAGER_URL:?Set the secret ANDYX_PAGER_URL.}"
      # This step is skipped if the page was not sent, so that the next run sends it.
      - name: Keep the result for the next run
        timeout-minutes: 3
        uses: actions/cache/save@v6
        with:
          path: earlier/${{ env.KIND }}.json
          key: andyx-drift-${{ env.KIND }}-${{ github.run_id }}-${{ github.run_attempt }}
      # This lists old findings and warnings too, and fails on them without a page.
      - name: Report
        if: env.KIND == 'full' || steps.check.outputs.danger == 'true'
        timeout-minutes: ${{ env.KIND == 'quick' && 5 || 60 }}
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: exec bash .github/report.sh
      - name: Upload the report
        if: ${{ !cancelled() && env.KIND == 'full' }}
        timeout-minutes: 3
        uses: actions/upload-artifact@v7
        with:
          name: drift
          path: ${{ runner.temp }}/drift.*
          retention-days: 90
