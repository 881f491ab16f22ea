# fleet names the odd cards and no others.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

cards first.csv fleet 6
edit second.csv "$(as_card 5)" >five.csv

# survey STATUS PROGRAM [OPTION...]: with node5's run edited.
survey() {
    edit five.csv "$2" >fleet/5.csv
    expect_exit "$1" memlens fleet fleet "${@:3}"
}

survey 0 ''
expect_match out 'Cards that are fine: 6 of 6'
survey 1 "is(\" bandwidth\$\") { scale(0.9); set(\"flags\", \"throttled\") } $(fact sm_clock 1200)"
expect_equal "$(drained)" node5
expect_match out 'FAIL changed +1980 +1200 +sm_clock +node5'
survey 1 "$(slower "$dram" 1.25)" --format csv
expect_equal "$(awk -F, '$7 == "yes" { print $1, $6, int($15 - 0.5) }' out)" 'node5 slow -20'
survey 0 "$(slower "$dram" 1.08)" --threshold 10
survey 0 "$(slower "$dram" 1.25)" --filter latency
survey 3 'is(" bandwidth$") { scale(0.5); set("flags", "shared-gpu") }'
survey 3 'is(" bandwidth$") { scale(0.5); set("flags", "emulated") }'
survey 3 'is(" bandwidth$") { scale(0.95); set("revision", 99) }'
survey 0 "is(\"$dram\") { scale(0.95); set(\"revision\", 99) }"
survey 0 'is("agent=cpu.* bandwidth") || is(" speedup$") { scale(0.5) }'

# No card is drained for being better.
survey 0 "$(fact sm_clock 2100) $(fact power_limit 800)"
survey 1 "$(slower "$link" 0.85) $(slower "$queries" 0.3)"
expect_no_match out 'drain +node5'

survey 1 "$(status "$check" fail)" --format markdown
expect_match out '^\| \*\*FAIL newly failing\*\* \| pass \| fail \| .?classify/pointer/memory=vmm'
survey 1 "is(\"$answer\") { set(\"value\", 4) }"
expect_match out 'FAIL changed +8 +4 +abi/layout/c'
echo 'abi/*,*,value=4,older firmware' >accept.csv
survey 0 "is(\"$answer\") { set(\"value\", 4) }" --accept accept.csv
survey 1 'is("^classify/") { if (seen++) next; set("metric", "result"); set("status", "skip") }'
expect_match out '^FAIL: 1 finding$'
survey 3 'is("^fact/complete") { next }'
survey 3 '!is("^fact/") { next }'
survey 3 "$new_driver $(status "$check" error)"
survey 3 '{ set("gpu", "Smaller model") }'
expect_match out 'rerun +node5 .*too few like cards'
cp five.csv fleet/5.csv

expect_exit 0 memlens fleet fleet/[123].csv
expect_exit 3 memlens fleet fleet/[12].csv

# The best card is the measure, and not the majority. Physics and the reference are, if all are broken alike.
among() {
    rm -rf some
    edit_all fleet some "$1"
    expect_exit "$2" memlens fleet some/[1-4].csv
    expect_equal "$(drained | xargs -n1 | sort | xargs)" "$3"
}
among "FILENAME ~ /[34].csv/ && $(slower "$device" 1.43)" 1 'node3 node4'
among "FILENAME ~ /3.csv/ && $(slower "$device" 1.09) FILENAME ~ /4.csv/ && $(slower "$device" 1.25)" 1 'node3 node4'
among "FILENAME !~ /4.csv/ && $(status "$check" warn)" 1 'node1 node2 node3'
among "$(slower "$device" 1.43)" 1 'node1 node2 node3 node4'
expect_match out 'against the reference'
among "$(slower "$device" 3) { set(\"gpu\", \"Unknown model\") }" 1 'node1 node2 node3 node4'
among "FILENAME ~ /[12].csv/ && is(\"$answer\") { set(\"value\", 4) }" 3 ''
expect_match out 'no majority .*abi/layout/c'
among "$(status "$check" fail)" 1 ''
expect_match out 'To hold for the software: 4\.'

# A node must give a file for each of its GPUs.
edit first.csv "$(fact gpu_count 2)" >pair.csv
cards pair.csv pairs 6 2
expect_exit 0 memlens fleet pairs
rm pairs/4.csv
expect_exit 3 memlens fleet pairs
expect_match out 'node2 has runs of 1 GPU, where it has 2'

# A packed file counts as any other, and one that cannot be read costs one card.
survey 1 "$(slower "$dram" 1.25)"
gzip fleet/5.csv
: >fleet/empty.csv
truncate -s -20 fleet/6.csv
expect_exit 1 memlens fleet fleet
expect_match out 'fine: 4 of 7\. To drain: 1\. To rerun: 2\.'
expect_match out "^  rerun +node6 .*unreadable: fleet/6.csv:$(wc -l <first.csv): the row is cut off"
rm fleet/5.csv.gz
expect_exit 3 memlens fleet fleet
expect_exit 2 memlens fleet fleet/empty.csv
expect_exit 2 memlens fleet fleet absent.csv
expect_exit 2 memlens fleet fleet fleet/1.csv
expect_match err 'fleet/1.csv:2: duplicate row.* at fleet/1.csv:2 '
sed -n '1p;$p' fleet/2.csv >again.csv
expect_exit 2 memlens fleet fleet again.csv
expect_match err "again.csv:2: duplicate row.* at fleet/2.csv:$(wc -l <first.csv) "
expect_exit 2 memlens fleet
