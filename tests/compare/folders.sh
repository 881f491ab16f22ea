# Folders: cards are paired, and one card's repeats count as more rounds.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

cards first.csv before 6
cards second.csv after 6
edit_all after changed "$new_driver FILENAME ~ /[36].csv/ && $(slower "$device" 1.1)"
expect_exit 1 memlens compare before changed
expect_match out '^  changed +580[0-9.]+ +590\.1 +driver +node.* and 1 more'
expect_equal "$(drained)" 'node3 node6'

expect_exit 0 memlens compare before after
cat after/*.csv >together.csv
expect_exit 0 memlens compare before together.csv
expect_exit 0 memlens compare before/1.csv after
expect_match out 'Cards: 1 old, 6 new'
expect_exit 3 memlens compare before before
expect_match out 'both sides hold the same run'

mv after/2.csv spare.csv
expect_exit 1 memlens compare before after
expect_match out 'drain +node2 .* GPU-2 .* missing from NEW'
: >after/2.csv
expect_exit 3 memlens compare before after
expect_match out 'fine: 5 of 7\. To rerun: 2'
rm after/2.csv
echo 'card/GPU-2,*,missing,sent for repair' >accept.csv
expect_exit 0 memlens compare before after --accept accept.csv
edit spare.csv '{ set("gpu_uuid", "GPU-replacement") }' >after/2.csv
expect_exit 0 memlens compare before after
expect_match out 'replaced +node2 .* GPU-replacement +it replaces GPU-2'
edit spare.csv '{ set("gpu_uuid", "GPU-elsewhere"); set("host", "node99") }' >after/2.csv
expect_exit 1 memlens compare before after
cp spare.csv after/2.csv
edit spare.csv '{ set("run", "x"); set("gpu_uuid", "GPU-x"); set("gpu", "Other model") }' >after/extra.csv
expect_exit 3 memlens compare before after
expect_match out 'not compared: OLD has no Other model'
cp changed/1.csv after/extra.csv
sed -i '2,$s/^1,/1,x/' after/extra.csv
expect_exit 2 memlens compare before after
expect_match err 'NEW holds GPU-1 with driver 580.* driver 590\.1'
mkdir empty
expect_exit 2 memlens compare before empty

# A host that wrote no file is missed, whatever else the sides hold.
mkdir two one
cp before/1.csv two
edit before/2.csv '{ set("gpu", "Other model") }' >two/2.csv
edit before/1.csv '{ set("run", "earlier"); set("driver", "570.1") }' >two/earlier.csv
for card in '' '{ set("gpu_uuid", "GPU-new") }'; do
    edit after/1.csv "$card" >one/1.csv
    expect_exit 1 memlens compare two one
    expect_equal "$(drained)" node2
done

# repeats FILE FOLDER COUNT
repeats() {
    mkdir -p "$2"
    for ((run = 1; run <= $3; run++)); do edit "$1" "{ set(\"run\", \$c[\"run\"] $run) }" >"$2/$run.csv"; done
}
repeats first.csv old 4
repeats second.csv new 4
expect_exit 0 memlens compare old new

# Runs of one round bear each other out.
edit_all new slower "$one_round $(slower "$link" 1.5)"
expect_exit 3 memlens compare old slower/1.csv
expect_exit 1 memlens compare old slower

# A repeat that was disturbed is left out, but throttling is a fault in itself.
edit_all new shared 'FILENAME ~ /4.csv/ && is(" bandwidth$") { scale(0.5); set("flags", "shared-gpu") }'
expect_exit 0 memlens compare old shared
edit_all new throttled 'FILENAME ~ /4.csv/ && is(" bandwidth$") { scale(0.5); set("flags", "throttled") }'
expect_exit 1 memlens compare old throttled

edit_all new flaky "FILENAME ~ /3.csv/ && $(status "$check" fail)"
expect_exit 1 memlens compare old flaky
edit_all old varying "FILENAME ~ /3.csv/ && is(\"$answer\") { set(\"value\", 4) }"
expect_exit 0 memlens compare varying new --strict
expect_exit 1 memlens compare new varying --strict

# A large loss in some runs only is no pass.
for fault in "$(slower "$link" 2.5)" "$(slower "$dram" 1.67)"; do
    for runs in 3 '[23]' '[123]'; do
        edit_all new flickering "FILENAME ~ /$runs.csv/ && $fault"
        expect_exit 3 memlens compare old flickering
        expect_match out 'the loss comes and goes: bandwidth .*: -[3-6]'
    done
    expect_exit 3 memlens fleet flickering before/[234].csv
done

# The reference runs serve as a baseline for any card of their models, by the nearest toolkit and driver.
results=$source_root/results
for file in "$results"/*.csv; do
    edit "$file" "$(as_card 7)" >mine.csv
    expect_exit 0 memlens compare "$results" mine.csv
    expect_no_match out ' (driver|toolkit)$'
done
edit mine.csv "$(slower "$device" 1.2)" >slow.csv
expect_exit 1 memlens compare "$results" slow.csv
