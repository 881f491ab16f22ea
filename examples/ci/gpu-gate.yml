# A GitHub Actions workflow that holds a GPU runner against a baseline kept in the repository.
# It expects memlens on the runner's PATH, and these two files:
#   memlens/baseline.csv   from `memlens run -o memlens/baseline.csv` on the same GPU model, before the upgrade
#   memlens/accept.csv     the expected changes; it may be empty
name: GPU driver gate

on:
  workflow_dispatch:
  schedule:
    - cron: "0 3 * * *"

permissions:
  contents: read

concurrency: memlens-gpu

jobs:
  gate:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 15
    defaults:
      run:
        shell: bash # brings pipefail, so that tee does not hide the verdict
    steps:
      - uses: actions/checkout@v4

      - name: Measure and compare
        run: |
          rm -f new.csv
          memlens run --require-gpu --baseline memlens/baseline.csv --accept memlens/accept.csv -o new.csv \
            --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Keep the run
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: memlens-run
          path: new.csv
