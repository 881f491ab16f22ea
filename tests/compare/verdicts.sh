# What compare says of two runs, and how it exits.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

simulate a
simulate b seed=2 driver=2.0
old=a/node1-1.csv

# judge STATUS PROGRAM [OPTION...]: compares the old run with the new one as edited.
judge() {
    edit b/node1-1.csv "$2" >new.csv
    expect_exit "$1" memlens compare "$old" new.csv "${@:3}"
}

judge 0 '' --strict
expect_match out '^  driver +1\.0 +2\.0'
expect_match out '^PASS'
expect_exit 0 memlens compare "$old" "$old" --strict

# Measurements
judge 1 "is(\"$dram\") { scale(0.9) } is(\"^bandwidth/kernel2/.*2048\") { scale(0.8) }"
expect_match out 'FAIL regression +-(9|10)\..*kernel1/'
grep -m1 'FAIL regression' out >first
expect_match first 'kernel2/'
expect_match out '^FAIL: 2 findings'
judge 0 "is(\"$dram\") { scale(0.9) }" --threshold 15%
judge 0 "is(\"$dram\") { scale(0.9) }" --filter '^(latency|abi)/'
judge 0 "is(\"$dram\") { scale(1.1) }"
expect_match out 'improvement +\+'
judge 1 "is(\"$dram\") { scale(0) }"
judge 0 'is(" bandwidth$") { scale(0.99) }'
judge 1 'is("^latency/kernel0/") { scale(1.1) }'
judge 0 'is("^latency/kernel0/") { scale(0.9) }'
judge 0 'is(" speedup$") { scale(0.3) }'
expect_match out 'never gates'
judge 1 'is("kernel0/.* resident$") { scale(0.5) }'
expect_match out ' -4[45]\.[0-9] points'
judge 1 'is("kernel0/.* resident$") { scale(0) }'
expect_match out ' 0 share '
judge 0 'is("agent=cpu") { scale(0.6) }'
judge 1 'is("agent=cpu") { scale(0.4) }'
expect_match out '^  FAIL regression .*agent=cpu.*with the cells like it'
edit $old 'is("^latency/kernel0") { scale(4) }' >quadrupled.csv
expect_exit 1 memlens compare "$old" quadrupled.csv
expect_match out '^  latency +latency +\+100\.00%'

# Noise and disturbance
expect_exit 3 memlens compare "$old" <(edit "$old" "is(\" bandwidth\$\") { set(\"samples\", \"1000 2000 3000 4000 5000\") }")
expect_match out 'too noisy to judge'
judge 3 "is(\"$dram\") { scale(0.8); set(\"flags\", \"shared-gpu\") }"
expect_match out '^  rerun .*NEW shared its GPU, bandwidth of device memory: -20'
judge 0 '{ set("flags", "shared-gpu") }'
expect_match out '^  shared-gpu +no +yes'
for flag in throttled shared-gpu; do
    edit $old "is(\" bandwidth\$\") { scale(0.8); set(\"flags\", \"$flag\") }" >disturbed.csv
    expect_exit 3 memlens compare disturbed.csv "$old"
done
judge 1 "is(\"$dram\") { set(\"flags\", \"throttled\") }"
expect_match out '^  throttle_reasons +not throttled +throttled +FAIL'
cp new.csv throttled.csv
old=throttled.csv judge 3 "is(\"$dram\") { scale(0.5); set(\"flags\", \"throttled\") }"
judge 3 "is(\"$dram\") { scale(0.5); set(\"samples\", \"100 700 1500 3000 3000\") }"
expect_match out 'the samples scatter'
capped='set("samples", $c["value"]); set("flags", "capped")'
judge 0 "is(\"$dram\") { scale(0.9); $capped }"
judge 1 "is(\"$dram\") { scale(0.01); $capped }"
judge 3 '$c["class"] == "measurement" { scale(0.01); set("flags", "emulated") }'
expect_match out 'not comparable: 56 \(timed under emulation\)'
expect_no_match out 'regression|Groups'
judge 0 "is(\"$dram\") { scale(0.001); set(\"unit\", \"TB/s\") }"
expect_match out 'the unit differs'

# Statuses
for status in fail warn known skip; do
    judge 1 "is(\"$check\") { set(\"status\", \"$status\"); set(\"detail\", \"got 7\") }"
    expect_match out "FAIL newly .* pass +$status +classify/pointer1 type +got 7"
    expect_exit 0 memlens compare new.csv "$old"
    expect_match out "^  fixed +$status +pass"
    expect_exit 0 memlens compare new.csv new.csv --strict
done
judge 3 "is(\"$check\") { set(\"status\", \"error\"); set(\"metric\", \"result\") }"
expect_no_match out missing
judge 1 'is("^persistence/kernel0/") { if (seen++) next; set("metric", "result"); set("status", "skip") }'
expect_match out '^FAIL: 1 finding$'
expect_exit 0 memlens compare new.csv "$old"
expect_match out fixed
expect_no_match out missing
edit "$old" "is(\"$check\") { set(\"status\", \"known\") }" >known.csv
old=known.csv judge 0 "is(\"$check\") { set(\"status\", \"warn\") }"
expect_match out 'newly warning'
old=known.csv judge 1 "is(\"$check\") { set(\"status\", \"warn\") }" --strict
for before in 'set("status", "'{skip,known,warn,error}'")' next 'set("revision", 2)'; do
    edit "$old" "is(\"$check\") { $before }" >before.csv
    old=before.csv judge 1 "is(\"$check\") { set(\"status\", \"fail\") }"
    expect_match out 'FAIL newly failing'
done

# Observations
judge 0 "is(\"$answer\") { set(\"text\", \"4\") } { set(\"arch\", \"aarch64\") }"
expect_match out '^  changed +8 +4 +abi/detail2'
expect_match out '^  arch +x86_64 +aarch64'
judge 1 "is(\"$answer\") { set(\"text\", \"4\") }" --strict
judge 0 "is(\"$answer\") { set(\"text\", \"8.0\") }" --strict

# Rows that are missing, and runs that are not whole
judge 1 "is(\"$check\") { next }"
expect_match out 'FAIL missing'
expect_exit 0 memlens compare new.csv "$old"
expect_match out 'only in NEW: 1'
judge 0 "is(\"$check\") { next } is(\"^fact/selection\") { set(\"text\", \"--preset quick\") }"
expect_match out 'only in OLD: 1 \(another selection\)'
judge 0 "is(\"$check\") { next } is(\"^fact/version\") { set(\"text\", \"0.2.0\") }"
judge 3 "is(\"$check\") || is(\"^fact/complete\") { next }"
expect_match out unfinished
expect_exit 3 memlens compare new.csv "$old"
judge 1 "is(\"$check\") { set(\"status\", \"fail\") } is(\"^fact/complete\") { next }"
grep -v pointer1, b/node1-1.csv >cut.csv
expect_exit 3 memlens compare "$old" cut.csv
expect_match out 'wrote 100 rows and 99 are here'

# Nothing to hold against the driver
judge 0 "is(\"$dram\") || is(\"$check\") { scale(0.5); set(\"status\", \"warn\"); set(\"revision\", 2) }"
expect_match out 'not comparable: 2 .*revision'
judge 3 '{ set("revision", 2) }'
edit $old '$c["class"] != "fact" && !is(" speedup$") { next }' >ratios.csv
expect_exit 3 memlens compare ratios.csv ratios.csv
judge 3 '' --filter no-such-case
expect_match out 'nothing in common'
judge 3 "is(\" bandwidth\$\") { scale(0.5) } is(\"$check\") { next } { set(\"gpu\", \"Simulated GPU MIG 1g\") }"
expect_match out '^  regression .*another GPU model'
judge 1 "is(\"$check\") { set(\"status\", \"fail\") } { set(\"gpu\", \"Other\") }"

# Text stays text
hostile="is(\"$check\") { set(\"status\", \"fail\"); set(\"detail\", \"=cmd|<b>*x*\\033[2J\") }"
judge 1 "$hostile"
expect_no_match out $'\033'
judge 1 "$hostile" --format markdown
expect_match out '^\| FAIL newly failing .*=cmd\\\|\\<b\\>\\\*x\\\*\?\\\[2J \|$'
judge 1 "$hostile" --format csv
expect_match out "^node1,GPU-[-0-9]+,classify/pointer1,type,check,newly failing,yes,pass,fail,,,,,,,'=cmd"
expect_equal "$(awk -F, '{ print NF }' out | sort -u)" 17
expect_equal "$(grep -c ',same,no,\|,inconclusive,no,' out)" 95

# Usage
for arguments in '' "$old" "$old $old $old" "$old $old --threshold -1" "$old $old --threshold x" \
    "$old $old --format yaml" "$old $old --filter (" "$old $old --accept absent" "$old $old --nope" "$old absent"; do
    read -ra words <<<"$arguments"
    expect_exit 2 memlens compare "${words[@]}"
    expect_match err '^memlens: '
done
