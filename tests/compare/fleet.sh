# fleet names the odd cards and no others.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

named() { awk -F, '$7 == "yes" { print $1 }' out | sort -uV | xargs; }

simulate many cards=200 slow=5 >planted
expect_exit 1 memlens fleet many --format csv
expect_equal "$(named)" "$(xargs <planted)"
expect_exit 0 memlens fleet many --threshold 10

simulate fleet cards=12
cp fleet/node5-1.csv five.csv
expect_exit 0 memlens fleet fleet
expect_match out 'Cards judged: 12 of 12'

# survey STATUS PROGRAM [OPTION...]: with node5's run edited.
survey() {
    edit five.csv "$2" >fleet/node5-1.csv
    expect_exit "$1" memlens fleet fleet "${@:3}"
}

survey 1 'is(" bandwidth$") { scale(0.9); set("flags", "throttled") } is("^fact/sm_clock") { set("value", 1200) }'
expect_match out '^node5 GPU-00000005'
expect_match out 'GB/s .* throttled$'
expect_match out 'differs +1200 +1980 +fact/sm_clock'
survey 1 'is("^fact/sm_clock") { set("value", 1200) }'
survey 0 'is("^fact/sm_clock") { set("value", 2100) }'
survey 0 'is(" bandwidth$") { scale(1.5) }'
survey 3 'is(" bandwidth$") { scale(0.5); set("flags", "shared-gpu") }'
survey 3 'is(" bandwidth$") { scale(0.5); set("flags", "emulated") }'
survey 3 'is(" bandwidth$") { scale(0.5); set("revision", 2) }'
survey 0 "is(\"$dram\") { scale(0.5); set(\"revision\", 2) }"
survey 1 "is(\"$dram\") { scale(0.8) }"
expect_match out 'Slow cells: 1\.'
survey 0 "is(\"$dram\") { scale(0.8) }" --filter latency
survey 1 'is("agent=gpu/memory=pinned") { scale(0.5) }'
survey 0 'is("kernel0/agent=cpu") || is(" speedup$") { scale(0.5) }'

survey 1 "is(\"$check\") { set(\"status\", \"fail\") }" --format markdown
expect_match out '^\| differs \| fail \| pass \| classify/pointer1'
survey 1 "is(\"$answer\") { set(\"text\", \"4\") }"
expect_match out 'differs +4 +8 +abi/detail2'
echo 'abi/*,*,value=4,older firmware' >accept.csv
survey 0 "is(\"$answer\") { set(\"text\", \"4\") }" --accept accept.csv
survey 1 'is("^persistence/kernel0/") { if (seen++) next; set("metric", "result"); set("status", "skip") }'
expect_match out 'Different answers: 1\.'
survey 3 'is("^fact/complete") { next }'
survey 3 '{ set("gpu", "Smaller model") } is(" bandwidth$") { scale(0.5) }'
expect_match out 'too few to judge: node5'

expect_exit 0 memlens fleet fleet/node[123]-1.csv
expect_exit 3 memlens fleet fleet/node[12]-1.csv
for card in 1 2 3; do
    edit fleet/node$card-1.csv "is(\"$answer\") { set(\"text\", \"4\") }" >other$card.csv
    edit fleet/node$card-1.csv "is(\"$check\") { set(\"status\", \"fail\") }" >failing$card.csv
done
expect_exit 3 memlens fleet other[12].csv fleet/node[34]-1.csv
expect_match out 'no majority .*abi/detail2'
expect_exit 1 memlens fleet failing?.csv fleet/node4-1.csv
expect_match out '^  Everywhere: failure in classify on 3 cards'
expect_match out 'fine: 1 of 4'

# A file that cannot be read costs one card.
survey 1 "is(\"$dram\") { scale(0.8) }"
: >fleet/empty.csv
truncate -s -20 fleet/node7-1.csv
expect_exit 1 memlens fleet fleet
expect_match out 'fine: 10 of 13\. To drain: 1\. To rerun: 2\.'
expect_match out '^  rerun +node7 .*unreadable: fleet/node7-1.csv:101: the row is cut off'
cp five.csv fleet/node5-1.csv
expect_exit 3 memlens fleet fleet
expect_exit 2 memlens fleet fleet/empty.csv
expect_exit 2 memlens fleet fleet absent.csv
expect_exit 2 memlens fleet fleet fleet/node1-1.csv
expect_match err 'duplicate row'
expect_exit 2 memlens fleet
