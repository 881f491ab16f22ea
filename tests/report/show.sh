# `show` gives the figures that a real run's file has, and none that cannot be trusted.
# shellcheck shell=bash source=tests/compare/runs.sh disable=SC2016 # the $ in single quotes is for awk and jq
. "$(dirname "$0")/../compare/runs.sh"
need jq promtool
unset COLUMNS
gzip -dc "$source_root/tests/compare/runs/h100/1.csv.gz" >run.csv
read=bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB
expect_fit() { expect_equal "$(LC_ALL=C.UTF-8 grep -E '^.{121}' out)" ''; }
expect_match run.csv ",$read,.*,GB/s,higher,3236\.[0-4]"

expect_exit 0 memlens show run.csv
(($(wc -l <out) <= 50)) || fail "the overview is no screen"
expect_fit
expect_match out '^H100 80GB HBM3, driver 580\.178\.04, cuda-13\.0\.88$'
expect_match out '^  device memory, read +2 GiB +3236 +3352 +97%$'
expect_match out '^  pinned to device, cudaMemcpyAsync +256 MiB +53\.1 +63\.0 +84%$'
expect_match out '^  pinned +64 MiB +51\.2 +52\.1 +80\.9 +64 MiB +12\.8 +8\.00 +10\.6$'
expect_match out '^   10 MiB +1\.26× +15\.625 MiB  persisting hot set$'
expect_match out '^   50 MiB +none gains clearly$'
expect_match out 'Of 1338 results of checks and expectations, 1335 passed'

# What is the same in all cells stands above the table.
expect_exit 0 memlens show run.csv --kernel read,write --memory device --hint none --size 2GiB --filter '2GiB$'
expect_match out '^bandwidth, memory=device, hint=none, agent=gpu, size=2GiB,'
expect_match out '^  kernel +route +bandwidth$'
expect_match out '^  read +3236 GB/s$'
expect_exit 0 memlens show run.csv --case "$read"
expect_equal "$(tail -n 2 out | xargs)" 'bandwidth 3236 GB/s'
expect_exit 0 memlens show run.csv --filter '^(allocation/context|fact/gpu$|window/limit/control)'
expect_match out '^ +113 ms$'
expect_match out '^  pass +fact/gpu +value +NVIDIA H100 80GB HBM3$'
expect_exit 0 memlens show run.csv --filter .
expect_fit
expect_no_match out '[0-9]e[+-][0-9]'
expect_exit 2 memlens show run.csv --filter '^nothing'
expect_exit 2 memlens show
expect_exit 2 memlens show absent.csv

# Every measurement is exported, once.
measured=$(grep -c ',measurement,' run.csv)
expect_exit 0 memlens show run.csv --format csv
expect_equal "$(($(wc -l <out) - 1))" "$measured"
expect_exit 0 memlens show - --format json <run.csv
expect_equal "$(jq -c --arg id "$read" '.runs[0] | [.complete, (.measurements | length),
    (.measurements[] | select(.case == $id) | (.value | round), .bytes, .axes.kernel)]' out)" \
    "[true,$measured,3236,2147483648,\"read\"]"
expect_exit 0 memlens show run.csv --preset quick --filter ^bandwidth.*agent=cpu --format csv
expect_equal "$(tail -n +2 out | cut -d, -f7 | sort -u)" "$(memlens list --preset quick --filter '^bandwidth.*agent=cpu' | sort)"

# A later run of the card has a figure beyond physics, a disturbed one and a failure, a hostile name, and no end.
edit run.csv '{ set("run", "20990101T000000Z-1"); set("gpu", "=x\\<b>\033[2J") }
    is("^'"$read"' ") { scale(2) }
    is("^'"${read/read/write}"' ") { set("flags", "shared-gpu") }
    is("^window/limit/control ") { set("status", "fail"); set("detail", "planted") }' | grep -v ,fact/complete, >bad.csv
expect_exit 0 memlens show bad.csv
expect_no_match out $'device memory, read +2 GiB|647[0-9]|\033'
expect_match out '^  device memory, write +2 GiB +3301\* '
expect_match out '^  impossible: In 1 of'
expect_match out '^  unfinished: '
expect_match out 'window/limit/control follows requests: planted'
expect_exit 0 memlens show bad.csv --case "$read"
expect_match out 'bandwidth is left out'
expect_exit 0 memlens show bad.csv --case "$read" --format csv
expect_match out ",'=x.*,GB/s,pass,none,2147483648,[0-9]*,,,$"
expect_exit 0 memlens show run.csv bad.csv --format json
expect_equal "$(jq -c --arg id "$read" '[.runs[] | .complete, (.measurements[] | select(.case == $id) | .value != null),
    [.problems[] | select(.status == "fail") | .detail]]' out)" '[true,true,[],false,false,["planted"]]'

expect_exit 0 memlens show run.csv --format prometheus
promtool check metrics <out || fail "promtool refuses it"
expect_match out "^memlens_bandwidth_bytes_per_second\{.*case=\"$read\"\} 3\.236[0-9]*e\+12$"
expect_match out '^memlens_latency_seconds\{.*case="allocation/context[^"]*"\} 0\.11[23]'
expect_exit 0 memlens show run.csv bad.csv --format prometheus
promtool check metrics <out || fail "promtool refuses a hostile name"
expect_no_match out "H100|case=\"($read|${read/read/write})\""
expect_match out '^memlens_run_complete\{.*\} 0$'
expect_match out '^memlens_run_rows\{.*status="fail"\} 1$'

expect_exit 0 memlens show run.csv bad.csv --format junit
junit_cases out
expect_equal "$(grep -E '\|(Failure|Error)' cases | cut -d'|' -f2 | xargs)" 'window/limit/control fact/complete'

# A verdict fits too, and wrapping loses no word.
edit run.csv '{ set("run", "20990101T000000Z-2") } is("^(transfer|persistence/mixed).* bandwidth$") { scale(0.5) }' >slow.csv
expect_exit 1 memlens compare run.csv slow.csv
expect_fit
for width in 60 120; do
    expect_equal "$(COLUMNS=$width memlens compare run.csv slow.csv | tr -d " \n\\\\'")" \
        "$(COLUMNS=9999 memlens compare run.csv slow.csv | tr -d " \n\\\\'")"
done

# The shell reads a wrapped command as it does the whole one.
words_of_commands() {
    { COLUMNS=$1 memlens compare run.csv slow.csv || true; } | awk '/^    memlens run/ || more { print; more = /\\$/ }' >commands
    bash -c 'memlens() { printf "%s\n" "$@"; }; . ./commands'
}
words_of_commands 9999 >whole
expect_match whole '^--filter$'
for width in 40 57 80 120; do
    expect_equal "$(words_of_commands $width)" "$(<whole)"
    expect_equal "$(awk -v width=$width 'length > width' commands)" ''
done
