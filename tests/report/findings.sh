# The findings and tables are true of the rows, and say when the rows are in doubt.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

made_up -v run=run1 >run.csv
report_words run.csv
# Two kernels in turn gain twice as much in this run, but the finding is about one whole kernel.
expect_match words 'speed-up over no hint is 1\.32× \(1\.32 to 1\.32\), from persisting .* hot set of 8 MiB and a set-aside of 10 MiB'
expect_match words 'By itself, streaming gave no clear gain'
expect_match words 'a fall to 0\.52×.* hot set of 4 MiB and the maximum set-aside of 20 MiB'
expect_match words '100\.0% .* persisting hot set of 16 MiB .* with no hint, 0\.0%'
expect_match words 'from a set-aside of 15 MiB, where copy loses 10\.0% .* 10 MiB, shows no clear loss.* copy 60%'
expect_match words 'copy over 1 GiB reaches 1800 GB/s .* 90% of the peak of 2000 GB/s'
expect_match words 'takes 333 ns'
expect_match words 'A fraction is lost \(a known defect of CCCL 1\.0\)\. It shows in 1 result'
expect_match words 'Of 10 results of checks and expectations, 9 passed\. Skipped: 1 more'
expect_match words '^device\|device\|device\|device\|device\|$'
expect_match words '^l2_bytes\|40 MiB\|$'
expect_no_match words 'unfinished|throttled|emulated'

# A near kernel is held against the ordinary cell that is like it in all else.
made_up -v sides=1 | sed -E 's/copy/read/g; /persistence.cost/s/read/write/g' >sides.csv
report_words sides.csv
expect_match words 'a read of 64 MiB reaches 1900 GB/s .* against 1800 GB/s for an ordinary kernel'
expect_match words 'With 20 MiB set aside, near writes reach 1750 GB/s, and ordinary ones 720 GB/s'
expect_match words 'takes 280 ns on the near side, and 390 ns on the far one'
expect_match words 'from 1 GiB of device memory takes 333 ns'

# A gain whose interval reaches 1 is none, nor is one without an interval.
for low in 0.99 ''; do
    change '$c["metric"] == "speedup" && $c["value"] > 1' '$c["low"] = "'"$low"'"' <run.csv >wide.csv
    report_words wide.csv
    expect_match words 'No hint was clearly more than 2% faster than none'
done

# Nor is one that the control showed against itself.
change '$c["case"] ~ /mixed.hint=none.*size=4MiB/ && $c["metric"] == "speedup"' \
    '$c["value"] = $c["samples"] = 1.4; $c["low"] = 1.3; $c["high"] = 1.5' <run.csv >drifting.csv
report_words drifting.csv
expect_match words 'No hint was clearly more than 40% faster'

# One slow step among fast ones is not where the slowing starts.
change '$c["case"] ~ /cost.*=max/ && $c["metric"] == "speedup"' \
    '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 1' <run.csv >free.csv
report_words free.csv
expect_match words 'no unhinted kernel clearly lost'

for flag in throttled shared-gpu; do
    change '$c["case"] ~ /mixed.*size=8MiB.set-aside=0.5max/' '$c["flags"] = "'$flag'"' <run.csv >flagged.csv
    report_words flagged.csv
    expect_match words "^${flag}In 2 of"
    expect_match words 'speed-up over no hint is 1\.16×'
done

change '$c["class"] == "measurement"' '$c["flags"] = "emulated"' <run.csv >emulated.csv
made_up -v run=run2 -v scale=0.5 | change '$c["class"] == "measurement"' '$c["flags"] = "emulated"' >emulated2.csv
report emulated.csv emulated2.csv
expect_match words 'the timing is from an emulator'
expect_no_match page.html '<svg|×|\b(1800|900|333)\b'

# What compare calls impossible, and a figure in another unit, are in no finding, table or figure.
spoil() { change '$c["case"] ~ /^bandwidth.*device.hint=none.size=1024MiB/' "$1" <run.csv >spoilt.csv; }
spoil '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 7777'
expect_exit 3 memlens compare run.csv spoilt.csv
expect_match out 'impossible'
for badge in impossible unusable; do
    with_path nothing spoilt.csv --figures "$badge" 2>/dev/null || [ $? = 3 ]
    report_words spoilt.csv
    expect_match words "^${badge}In 1 of .* are left out"
    expect_match words '^bandwidthIn device memory, copy over 256 MiB reaches 1800'
    grep -v 'Health of' words >published # the verdict quotes what it refuses
    cat "$badge"/*.dat >>published
    expect_no_match published '\b7777\b'
    spoil '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 7777; $c["unit"] = "MB/s"'
done

# Nor is the speed-up of a kernel that outran the memory.
change '$c["case"] ~ /cost.*=max/ && $c["metric"] == "bandwidth"' \
    '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 7777' <run.csv >outran.csv
report_words outran.csv
expect_match words '^set-aside.*from a set-aside of 15 MiB'
expect_no_match words 'copy 60%'

change 1 '$c["gpu"] = $c["gpu_uuid"] = ""' <run.csv >cpu.csv
change 1 '$c["run"] = "run2"' <cpu.csv >cpu2.csv
for arguments in cpu.csv 'cpu.csv cpu2.csv' 'cpu.csv cpu2.csv --as fleet' 'cpu.csv cpu2.csv --as series'; do
    # shellcheck disable=SC2086 # several words
    report_words $arguments
    expect_match words '^(PASS|NO VERDICT).*No GPU was measured'
done

grep -v fact/complete run.csv >unfinished.csv
report_words unfinished.csv
expect_match words 'the run is unfinished'
grep -v abi/ run.csv >cut.csv
report_words cut.csv
expect_match words 'the file was cut or edited'

# Failures lead the findings and the table, and mark the query that they belong to.
change '$c["metric"] == "plural range"' '$c["status"] = "fail"; $c["detail"] = "got zero; source: the manual"' <run.csv |
    change '$c["case"] ~ /chase.size=4MiB/' '$c["status"] = "error"; $c["detail"] = "the worker crashed"' >failed.csv
report_words failed.csv
expect_equal "$(grep -A2 '^Findings$' words | tail -n 1)" \
    'fail1 result failed.classify/pointer/memory=device plural range: got zero'
expect_match words '^FAILHealth of node.*classify/pointer'
expect_match words '1 case ended in an error.*the worker crashed'
expect_equal "$(grep -A2 '^Group|fail' words | tail -n 2 | xargs)" 'classify|1|0|0|0|4|0| latency|0|1|0|0|0|0|'
expect_match words '^device\|device\|device\|fail device\|device\|$'

report_words run.csv --filter '^latency/'
expect_match words 'takes 333 ns'
expect_no_match words 'speed-up|A fraction is lost'

# Uniform data outruns the peak by right, and stands apart from random data whichever comes first.
report_words run.csv
expect_match words '^compression.* uniform data reaches 4100 GB/s .* against 1700 GB/s for random data\. It may exceed'
expect_equal "$(grep '^compressible, ' words | xargs)" \
    'compressible, 512 MiB|copy|1700|| compressible, uniform data, 512 MiB|copy|4100||'
change '$c["params"] ~ /data=uniform/' '$c["memory"] = "device"; $c["bytes"] = 2^32' <run.csv >uniform.csv
report_words uniform.csv
expect_match words '^bandwidth.* reaches 1800 GB/s'

change '$c["case"] ~ /mixed.*associate.size=32MiB.set-aside=0.5max.on=hot$/ && $c["metric"] == "speedup"' \
    '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 1.25' <run.csv >kinds.csv
report_words kinds.csv
expect_match words '^by memory.* 32 MiB.* gives 1\.25× in .*: device\. It gives no clear gain in: pinned \(0\.80×\)'

# The page opens with what health says of the run.
for reference in "$source_root"/results/*.csv; do
    report_words "$reference"
    expect_exit 0 memlens health "$reference"
    expect_match words "^PASSHealth of .*: $(grep -o 'memory at .*reference' out | sed "s/'/.*/")"
    expect_equal "$(sed '/<details/,$d' page.html | grep -c '<div class=finding>')" 6
done

# Row order means nothing.
report run.csv
mv page.html sorted.html
mkdir reversed
{ head -n 1 run.csv && tail -n +2 run.csv | tac; } >reversed/run.csv
report reversed
cmp page.html sorted.html
