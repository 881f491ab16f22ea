# scripts/run passes options on, never reuses a file, and ends with the report's path.
# shellcheck shell=bash source=tests/scripts/mocks.sh
. "$(dirname "$0")/mocks.sh"
run=(on_mock_machine "$checkout/scripts/run" --filter '^fact/')

for count in 1 2; do
    expect_exit 0 "${run[@]}"
    page=$(tail -n 1 out | sed -n 's/^Report: //p')
    expect_match "$page" "$(awk -F, 'NR == 2 { print $2 }' "${page%.html}.csv")"
    expect_match "${page%.html}.csv" 'fact/complete'
    expect_no_match "${page%.html}.csv" ',bandwidth/'
    expect_equal "$(find "$checkout/runs" -name '*.csv' | wc -l)" $count
done

expect_exit 0 "${run[@]}" -o mine.csv
expect_equal "$(cat out)" "Report: mine.html"
expect_exit 2 "${run[@]}" --output=mine.csv
expect_no_match out Report
expect_exit 0 "${run[@]}" --output mine.csv --force
expect_equal "$(cat out)" "Report: mine.html"

expect_exit 2 "${run[@]}" --preset fastest
expect_match err "'fastest'.*quick, default, full"
expect_no_match out Report
