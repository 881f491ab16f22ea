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

      # Exit 1 is a failed check, which the comparison will report.
      - name: Measure
        run: |
          rm -f new.csv
          memlens run --require-gpu --accept memlens/accept.csv -o new.csv || [ $? = 1 ]

      - name: Compare
        run: |
          memlens compare memlens/baseline.csv new.csv --accept memlens/accept.csv --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY"

      - name: Keep the run
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: memlens-run
          path: new.csv
