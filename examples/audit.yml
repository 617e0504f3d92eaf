# A nightly audit and backup of a NAPSAC memory. Copy this file to .github/workflows/ in a private
# repository, since findings name your pages and a backup holds all of them, private ones too.
# Set these under Settings > Secrets and variables:
#
#   NOTION_TOKEN    secret    an integration's secret; permission to read content is enough
#   NAPSAC_ROOT     variable  the link of the memory's root page
#   NAPSAC_GIT_URL  variable  the https URL of your copy of NAPSAC, with @TAG or @COMMIT to pin it
name: Audit and back up memory

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      force:
        description: Back up even if most files of the last backup are gone
        type: boolean

permissions: {}

jobs:
  night:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install NAPSAC
        env:
          NAPSAC_GIT_URL: ${{ vars.NAPSAC_GIT_URL }}
        run: python -m pip install "git+${NAPSAC_GIT_URL:?Set this repository variable}"

      # With the last backup in place, one of a memory that has lost most of its files is refused.
      - uses: actions/cache/restore@v4
        with:
          path: memory.zip
          key: memory-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: memory-
      - name: Back up the memory
        env:
          NOTION_TOKEN: ${{ secrets.NOTION_TOKEN }}
          NAPSAC_ROOT: ${{ vars.NAPSAC_ROOT }}
        run: napsac backup memory.zip ${{ inputs.force && '--force' || '' }}
      - uses: actions/cache/save@v4
        with:
          path: memory.zip
          key: memory-${{ github.run_id }}-${{ github.run_attempt }}

      # This also runs after a refusal, so that the last good backup does not expire meanwhile.
      - name: Keep Sunday's copy for 90 days, and the others for 14
        id: keep
        if: ${{ !cancelled() }}
        run: echo "days=$([ "$(date +%u)" = 7 ] && echo 90 || echo 14)" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: memory-${{ github.run_number }}-${{ github.run_attempt }}
          path: memory.zip
          retention-days: ${{ steps.keep.outputs.days }}

      # Errors fail the job. Add --strict to fail it on warnings too. To fail it on a secret even
      # when _conventions ignores that rule, also run: napsac check --select secret
      - name: Check the memory
        if: ${{ !cancelled() }}
        env:
          NOTION_TOKEN: ${{ secrets.NOTION_TOKEN }}
          NAPSAC_ROOT: ${{ vars.NAPSAC_ROOT }}
        run: napsac check --format github
