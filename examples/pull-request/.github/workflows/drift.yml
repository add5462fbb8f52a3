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
  PROVIDER_URL: ${{ vars.ANDYX_PROVIDER_URL }}
  PROVIDER_SHA256: ${{ vars.ANDYX_PROVIDER_SHA256 }}
  RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}

jobs:
  drift:
    strategy:
      fail-fast: false
      matrix:
        environment: [staging, production]
    runs-on: ubuntu-latest
    environment: ${{ matrix.environment }}-read
    env:
      ENVIRONMENT: ${{ matrix.environment }}
      ANDYX_ENDPOINT: ${{ vars.ANDYX_ENDPOINT }}
    # Two runs of one kind would start from the same earlier result, and both page.
    concurrency: andyx-drift-${{ matrix.environment }}-${{ github.event.schedule == '*/10 * * * *' && 'quick' || 'full' }}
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
      # A cache entry cannot be changed, so each run saves a new one, and the next run takes the newest of its kind.
      - name: Fetch the earlier result
        timeout-minutes: 3
        uses: actions/cache/restore@v6
        with:
          path: earlier/${{ matrix.environment }}-${{ env.KIND }}.json
          key: andyx-drift-${{ matrix.environment }}-${{ env.KIND }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: andyx-drift-${{ matrix.environment }}-${{ env.KIND }}-
      - name: Look for new danger
        id: check
        timeout-minutes: ${{ env.KIND == 'quick' && 8 || 60 }}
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
            --data "{\"text\": \"$ENVIRONMENT: $TEXT $RUN_URL\"}" "${PAGER_URL:?Set the secret ANDYX_PAGER_URL.}"
      # This step is skipped if the page was not sent, so that the next run sends it.
      - name: Keep the result for the next run
        timeout-minutes: 3
        uses: actions/cache/save@v6
        with:
          path: earlier/${{ matrix.environment }}-${{ env.KIND }}.json
          key: andyx-drift-${{ matrix.environment }}-${{ env.KIND }}-${{ github.run_id }}-${{ github.run_attempt }}
      # This lists old findings and warnings too, and fails on them without a page.
      - name: Report
        if: env.KIND == 'full' || steps.check.outputs.danger == 'true'
        timeout-minutes: ${{ env.KIND == 'quick' && 8 || 60 }}
        env:
          ANDYX_USERNAME: ${{ secrets.ANDYX_READONLY_USERNAME }}
          ANDYX_PASSWORD: ${{ secrets.ANDYX_READONLY_PASSWORD }}
        run: |
          flags=(--format markdown)
          if [ "$KIND" = quick ]; then flags+=(--quick); fi
          bash ci/drift.sh "$ENVIRONMENT" "${flags[@]}" | tee "$RUNNER_TEMP/drift.md" "$GITHUB_STEP_SUMMARY"
      - name: Upload the report
        if: ${{ !cancelled() && env.KIND == 'full' }}
        timeout-minutes: 3
        uses: actions/upload-artifact@v7
        with:
          name: drift-${{ matrix.environment }}
          path: ${{ runner.temp }}/drift.*
          retention-days: 90
