#!/usr/bin/env bash
# Usage: junit.sh FAULTY. run --junit has a test case for each case, and hides no status.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
ulimit -c 0
faulty=(built "$1" run --filter '^abi/(first|crashes|fails|warns|prints)' --force -o run.csv --junit run.xml)

expect_exit 1 "${faulty[@]}" --host $'<a href="x">&\xEF\xBF\xBF\033'
junit_cases run.xml
expect_equal "$(cut -d: -f1 cases | xargs)" \
    'abi|abi/first|Passed abi|abi/crashes|Error abi|abi/fails|Failure abi|abi/warns|Skipped abi|abi/prints|Passed'
expect_match cases 'Failure: fail \[sum\]: expected 4, got 5'
expect_match cases 'Skipped: warn \[sum\]'

echo 'abi/fails,*,fail,on the list' >accept.csv
expect_exit 1 "${faulty[@]}" --strict --accept accept.csv
junit_cases run.xml
expect_match cases 'abi/warns\|Failure'
expect_match cases 'abi/fails\|Skipped: fail .*accepted: on the list'

selection=(--preset quick --filter '^(abi|hint)/|^bandwidth/read/.*(agent=cpu|size=2GiB)')
CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0 expect_exit 0 memlens run "${selection[@]}" --junit real.xml
junit_cases real.xml
expect_equal "$(cut -d'|' -f2 cases | sort)" "$(memlens list "${selection[@]}" | sort)"
expect_match cases 'size=2GiB\|Skipped: skip .*no GPU'
expect_equal "$(count cases 'Skipped: known')" "$(grep ,known, out | cut -d, -f9 | sort -u | wc -l)"

# An interrupted run is no pass.
"${emulator[@]}" "$1" run --filter '^abi/(first|hangs)' -o /dev/null --junit cut.xml 2>/dev/null &
for _ in {1..600}; do [ -e hanging ] || sleep 0.05; done
kill $!
wait $! || true
junit_cases cut.xml
expect_match cases 'fact/complete\|Error: the run did not finish'
