# What compare says of two runs, and how it exits.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

old=first.csv

# judge STATUS PROGRAM [OPTION...]: compares the old run with the second as edited.
judge() {
    edit second.csv "$2" >new.csv
    expect_exit "$1" memlens compare "$old" new.csv "${@:3}"
}

judge 0 "$new_driver" --strict
expect_match out '^  changed +580[0-9.]+ +590\.1 +driver'
expect_match out '^PASS'
expect_exit 3 memlens compare first.csv first.csv
expect_match out 'both sides hold the same run'

# Measurements
judge 1 "is(\"$dram\") { scale(0.9) } is(\"^bandwidth/read/.*2GiB \") { scale(0.8) }"
expect_match out 'FAIL regression +-(9|10)\..*/copy/'
grep -m1 'FAIL regression' out >worst
expect_match worst '/read/'
expect_match out '^FAIL: 2 findings'
judge 0 "is(\"$dram\") { scale(0.9) }" --threshold 15%
judge 0 "is(\"$dram\") { scale(0.9) }" --filter '^(latency|abi)/'
judge 0 "is(\"$dram\") { scale(1.08) }"
expect_match out 'improvement +\+'
judge 1 "is(\"$dram\") { scale(0.001) }"
judge 0 'is(" bandwidth$") { scale(0.99) }'
judge 1 'is("^latency/chase/") { scale(1.1) }'
judge 0 'is("^latency/chase/") { scale(0.9) }'
judge 0 'is(" speedup$") { scale(0.3) }'
expect_match out 'never gates'
judge 1 'is(" resident$") { scale(0) }'
expect_match out ' points .* 0% '
edit first.csv "$(slower ^latency/chase/ 4) $(as_card 1)" >quadrupled.csv
expect_exit 1 memlens compare first.csv quadrupled.csv
expect_match out '^  device memory +latency +4\.000 times'

# Rounds. A neighbour slows some; only the machine slows all.
rounds() { echo "is(\"$1\") && \$c[\"params\"] ~ /rounds=/ { v = \$c[\"value\"]; set(\"samples\", $2) }"; }
judge 0 "$(rounds ' bandwidth$' 'v " " 0.4 * v " " v " " 0.4 * v " " v')"
writes="^bandwidth/write/$link"
judge 3 "$(rounds "$writes" '0.4 * v " " 0.4 * v " " v " " 0.4 * v " " 0.4 * v')"
expect_match out 'the loss comes and goes: bandwidth of kernels over the link'
judge 3 "$(rounds "$writes" '0.91 * v " " 0.96 * v " " 0.91 * v " " 0.91 * v " " 0.91 * v')"
expect_match out 'the loss comes and goes: bandwidth of kernels over the link'
expect_match out 'in more rounds, as run --baseline does'
judge 0 "$(rounds "$writes" '0.91 * v " " 0.96 * v " " 0.91 * v " " 0.96 * v " " 0.91 * v')"
judge 3 "$(rounds "$writes" '0.4 * v " " 0.8 * v " " 0.5 * v " " 0.45 * v " " 0.6 * v')"
expect_match out 'the rounds scatter too much to tell: bandwidth of kernels over the link'
judge 1 "$(rounds "$link" '0.4 * v " " 0.8 * v " " 0.8 * v " " 0.45 * v " " 0.8 * v')"
# A few cells may be lucky in a round. If all were that much faster, the host was holding the other rounds back.
for lucky in "0 $writes" "3 $link"; do
    edit first.csv "$(rounds "${lucky#* }" 'v " " 1.2 * v " " v " " v " " v')" >lucky.csv
    old=lucky.csv judge "${lucky%% *}" ''
done
edit first.csv "$(rounds "$link" 'v " " 0.5 * v " " v " " v " " 0.5 * v')" >disturbed.csv
old=disturbed.csv judge 1 "$(slower "$link" 1.15)"
# Where most rounds are slow, all may be. Scatter on either side raises what it takes to fail, and never what may pass.
judge 3 "$(rounds "$link" '0.4 * v " " 0.8 * v " " 0.8 * v " " 0.45 * v " " 0.6 * v')"
edit first.csv "$(rounds "$link" 'v " " 0.5 * v " " 0.5 * v " " v " " 0.5 * v')" >disturbed.csv
old=disturbed.csv judge 3 "$(slower "$link" 1.15)"
restless=$(rounds "$link.* bandwidth$" '0.93 * v " " v " " 0.85 * v " " v " " 0.9 * v')
edit whole1.csv "/\"/ { next } $restless" >restless.csv
edit whole2.csv "/\"/ { next } $(slower "$link.* bandwidth$" 1.12)" >unlucky.csv
edit whole2.csv "/\"/ { next } $restless" >alike.csv
edit whole2.csv "/\"/ { next } $(slower "$link.* bandwidth$" 1.2)" >broken.csv
edit broken.csv "$restless $(slower '^transfer/memcpy/from=device/to=pinned/size=(16|64|256)MiB' 1.5)" >shared.csv
# A restless OLD may be slow in every round, so to match it proves nothing. That is no matter to a NEW without such
# cells, or to another card, whose floor is far wider.
expect_exit 3 memlens compare restless.csv alike.csv --filter "$link"
expect_match out 'rerun .*OLD was restless in bandwidth of kernels over the link'
expect_match out '^  Measure OLD again'
expect_no_match out 'restless.*with hints'
expect_exit 0 memlens compare whole1.csv alike.csv --filter "$link"
edit alike.csv "$(as_card 1)" >other-card.csv
expect_exit 0 memlens compare restless.csv other-card.csv --filter "$link"
expect_match out 'Note: OLD was restless in bandwidth of kernels over the link: a loss under 29% cannot fail'
expect_exit 3 memlens compare restless.csv unlucky.csv --filter "$link"
expect_match out 'the rounds scatter too much to tell: bandwidth of kernels over the link'
expect_exit 1 memlens compare restless.csv broken.csv --filter "$link"
# A faulty link is slow and steady. A restless one is being shared, and so are the copies over it, unless a fact is worse.
expect_exit 3 memlens compare whole1.csv shared.csv --filter "$link|^transfer/"
expect_match out 'the host was too restless to tell: bandwidth of copies over the link'
expect_no_match out 'OLD was restless'
edit shared.csv "$(fact pci_link 'gen5 x8')" >narrow.csv
expect_exit 1 memlens compare whole1.csv narrow.csv --filter "$link|^transfer/"
expect_no_match out 'too restless'
# The neighbour may be taking the host's memory, which slows calls too.
edit whole2.csv "/\"/ { next } $(slower "$queries" 2)" >slow-calls.csv
edit shared.csv "$(slower "$queries" 2)" >starved.csv
expect_exit 1 memlens compare whole1.csv slow-calls.csv --filter "$link|$queries"
expect_exit 3 memlens compare whole1.csv starved.csv --filter "$link|$queries"
expect_match out "the host was too restless to tell: latency of the driver's work"
# NEW's link shows that neighbour even where OLD has nothing to hold the link against.
edit whole1.csv "/\"/ { next } is(\"$link\") { next }" >no-link.csv
expect_exit 3 memlens compare no-link.csv starved.csv --filter "$link|$queries"
expect_match out "the host was too restless to tell: latency of the driver's work"
# A cell that had a slow state before may have drawn it in every round, unless it is slower yet.
query='^latency/classify/plural/.*memory=pageable'
edit first.csv "$(rounds "$queries" 'v " " 1.6 * v " " 1.6 * v " " 1.6 * v " " v')" >two-states.csv
old=two-states.csv judge 3 "$(slower "$query" 1.6)"
expect_match out 'rerun .*the rounds scatter too much to tell'
old=two-states.csv judge 1 "$(slower "$query" 3)"
old=two-states.csv judge 3 "$(slower "$queries" 1.6)"
old=two-states.csv judge 1 "$(slower "$queries" 2)"
# So may one that never had, if others of a family had.
calls='^(latency/classify|allocation)/'
edit whole1.csv "/\"/ { next } $(rounds "$calls" 'v " " v " " v " " v " " v')" >steady.csv
edit steady.csv "!is(\"$query\") && $(rounds "$calls" 'v " " 1.6 * v " " 1.6 * v " " 1.6 * v " " v')" >swinging.csv
edit whole2.csv "/\"/ { next } $(slower "$query" 1.6)" >drawn.csv
expect_exit 3 memlens compare swinging.csv drawn.csv
expect_match out 'rerun .*the rounds scatter too much to tell'
expect_exit 1 memlens compare steady.csv drawn.csv
judge 3 "$(slower "$link" 2) $one_round"
expect_match out 'rerun .*one round cannot tell it from a busy host'
judge 1 "$(slower "$link" 2) $one_round $(fact pci_link 'gen5 x8')"
expect_no_match out 'one round'
edit first.csv "$one_round" >once.csv
old=once.csv judge 0 ''
old=once.csv judge 1 "$(slower "$link" 2)"

# Disturbance
judge 3 "is(\"$device\") { \$c[\"low\"] *= 0.5; \$c[\"high\"] *= 1.5 }"
expect_match out 'too noisy to judge device memory'
for flag in shared-gpu unlocked; do
    judge 3 "is(\"$dram\") { scale(0.8); set(\"flags\", \"$flag\") }"
    expect_match out '^  rerun .*the GPU was shared: bandwidth of device memory: -(19|20)'
done
judge 0 '{ set("flags", "shared-gpu") }'
expect_match out ' no +yes +shared-gpu'
for flag in throttled shared-gpu; do
    edit first.csv "is(\" bandwidth\$\") { scale(0.8); set(\"flags\", \"$flag\") }" >disturbed.csv
    old=disturbed.csv judge 3 ''
    expect_match out 'OLD was shared or throttled'
done
judge 1 "is(\"$dram\") { set(\"flags\", \"throttled\") }"
expect_match out 'drain .*throttle_reasons: throttled \(expected not throttled\)'
edit first.csv "is(\"$dram\") { set(\"flags\", \"throttled\") }" >throttled.csv
old=throttled.csv judge 3 "is(\"$dram\") { scale(0.5); set(\"flags\", \"throttled\") }"
judge 3 "is(\"$dram\") { scale(0.5); \$c[\"high\"] *= 2 }"
expect_match out 'the loss comes and goes'
judge 3 '$c["class"] == "measurement" { scale(0.01); set("flags", "emulated") }'
expect_match out "not comparable: $(grep -c ',measurement,.*,pass,' new.csv) \\(timed under emulation\\)"
expect_no_match out 'regression|Families'
judge 0 "is(\"$dram\") { scale(0.001); set(\"unit\", \"TB/s\") }"
expect_match out 'the unit differs'

# Statuses
for status in fail warn known skip; do
    judge 1 "is(\"$check\") { set(\"status\", \"$status\"); set(\"detail\", \"got 7\") }"
    expect_match out "FAIL newly .* pass +$status +classify/pointer/memory=vmm plural device +got 7"
    expect_exit 0 memlens compare new.csv first.csv
    expect_match out "^  fixed +$status +pass"
    edit first.csv "$(status "$check" $status)" >before.csv
    expect_exit "$([ $status = fail ] && echo 1 || echo 0)" memlens compare before.csv new.csv --strict
done
judge 3 "is(\"^classify/\") { if (seen++) next; set(\"status\", \"error\"); set(\"metric\", \"result\") }"
expect_no_match out missing
judge 1 'is("^persistence/.*=0.5max/on=hot ") && $c["hint"] == "persisting" {
    if (seen++) next; set("metric", "result"); set("status", "skip") }'
expect_match out '^FAIL: 1 finding$'
expect_exit 0 memlens compare new.csv first.csv
expect_match out fixed
expect_no_match out missing
edit first.csv "$(status "$check" known)" >known.csv
old=known.csv judge 0 "$(status "$check" warn)"
expect_match out 'newly warning'
old=known.csv judge 1 "$(status "$check" warn)" --strict
for before in 'set("status", "'{skip,known,warn,error}'")' next 'set("revision", 2)'; do
    edit first.csv "is(\"$check\") { $before }" >before.csv
    old=before.csv judge 1 "$(status "$check" fail)"
    expect_match out 'FAIL newly failing'
done
edit first.csv "$(status "$check" skip)" >before.csv
old=before.csv judge 3 "is(\"$check\") { set(\"status\", \"skip\"); set(\"flags\", \"denied\") }"
expect_match out 'no room or permission in classify'

# Observations
judge 0 "is(\"$answer\") { set(\"value\", 4) } { set(\"arch\", \"aarch64\") }"
expect_match out '^  changed +8 +4 +abi/layout/c size_t size'
expect_match out '^  changed +x86_64 +aarch64 +arch'
judge 1 "is(\"$answer\") { set(\"value\", 4) }" --strict
judge 0 "is(\"$answer\") { set(\"value\", \"\"); set(\"text\", \"8.0\") }" --strict

# Rows that are missing, and runs that are not whole
judge 1 "is(\"$check\") { next }"
expect_match out 'FAIL missing'
expect_exit 0 memlens compare new.csv first.csv
expect_match out 'only in NEW: 1'
judge 0 "is(\"$check\") { next } $(fact selection preset=quick)"
expect_match out 'only in OLD: 1 \(another selection\)'
judge 0 "is(\"$check\") { next } $(fact version 9.0.0)"
judge 3 "is(\"$check\") || is(\"^fact/complete\") { next }"
expect_match out unfinished
expect_exit 3 memlens compare new.csv first.csv
judge 1 "$(status "$check" fail) is(\"^fact/complete\") { next }"
grep -v ',plural device,' second.csv >cut.csv
expect_exit 3 memlens compare first.csv cut.csv
expect_match out "wrote $(($(wc -l <second.csv) - 1)) rows and $(($(wc -l <cut.csv) - 1)) are here"

# How much was judged. A whole group that was not is a doubt, whatever the reason.
judge 0 ''
read -r judged measured < <(sed -nE 's/.*Rows judged: ([0-9]+) of ([0-9]+)\..*/\1 \2/p' out)
expect_equal "$judged" "$measured"
expect_equal "$measured" "$(grep -Evc '^schema|,fact,|,speedup,|,skip,' second.csv)"
judge 0 "is(\"$dram\") { scale(0.5); set(\"revision\", 99) }"
expect_match out 'not comparable: 1 .*revision'
expect_match out "Rows judged: $((measured - 1)) of $measured\\."
for gap in 'is("^persistence/") { set("revision", 99) }' "is(\"^persistence/\") { next } $(fact selection filter=x)" \
    "is(\"^persistence/\") { next } $(fact version 9.0.0)"; do
    judge 3 "$gap"
    expect_match out 'rerun .*the group persistence was measured and not judged'
    expect_exit 3 memlens compare new.csv first.csv
    expect_exit 0 memlens compare first.csv new.csv --filter ^bandwidth/
done
judge 3 '{ set("revision", 99) }'
judge 3 '' --filter no-such-case
expect_match out 'nothing to judge'

# Text stays text
hostile="is(\"$check\") { set(\"status\", \"fail\"); set(\"detail\", \"=cmd|<b>*x*\\033[2J\") }"
judge 1 "$hostile"
expect_no_match out $'\033'
judge 1 "$hostile" --format markdown
expect_match out '^\| \*\*FAIL newly failing.*=cmd\\\|\\<b\\>\\\*x\\\*\?\\\[2J \|$'
judge 1 "$hostile" --format csv
expect_match out "^vm,GPU-[-0-9a-f]+,classify/pointer/memory=vmm,plural device,check,newly failing,yes,pass,fail,,,,,,,'=cmd"
expect_equal "$(awk -F, '{ print NF }' out | sort -u)" 17
expect_equal "$(grep -vc '^host,\|,fact,' out)" "$(grep -vc '^schema,\|,fact,' second.csv)"

# Usage
for arguments in '' "$old" "$old $old $old" "$old $old --threshold -1" "$old $old --threshold x" \
    "$old $old --format yaml" "$old $old --filter (" "$old $old --accept absent" "$old $old --nope" "$old absent"; do
    read -ra words <<<"$arguments"
    expect_exit 2 memlens compare "${words[@]}"
    expect_match err '^memlens: '
done
