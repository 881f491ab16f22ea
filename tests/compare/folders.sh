# Folders: cards are paired, and one card's repeats are pooled.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

simulate before cards=6
simulate after cards=6 seed=2 slow=2 loss=0.1 driver=2.0 >/dev/null
expect_exit 1 memlens compare before after
expect_match out '^  driver +1\.0 +2\.0 +6 cards'
expect_match out 'FAIL regression .* (node3 node6|node6 node3)$'
expect_no_match out 'node[1245]'

simulate after cards=6 seed=2 driver=2.0
expect_exit 0 memlens compare before after
cat after/*.csv >together.csv
expect_exit 0 memlens compare before together.csv
expect_exit 0 memlens compare before/node1-1.csv after
expect_match out 'Cards: 1 old, 6 new'

mv after/node2-1.csv spare.csv
expect_exit 1 memlens compare before after
expect_match out 'drain +node2 +GPU-00000002.* missing from NEW'
: >after/node2-1.csv
expect_exit 3 memlens compare before after
expect_match out 'fine: 5 of 7\. To rerun: 2'
rm after/node2-1.csv
echo 'card/GPU-00000002-*,*,missing,sent for repair' >accept.csv
expect_exit 0 memlens compare before after --accept accept.csv
edit spare.csv '{ set("gpu_uuid", "GPU-replacement") }' >after/node2-1.csv
expect_exit 0 memlens compare before after
expect_match out 'replaced +node2 +GPU-replacement +it replaces GPU-00000002'
edit spare.csv '{ set("gpu_uuid", "GPU-elsewhere"); set("host", "node99") }' >after/node2-1.csv
expect_exit 1 memlens compare before after
cp spare.csv after/node2-1.csv
edit spare.csv '{ set("run", "x"); set("gpu_uuid", "GPU-x"); set("gpu", "Other model") }' >after/extra.csv
expect_exit 3 memlens compare before after
expect_match out 'not compared: OLD has no Other model'
cp before/node1-1.csv after/extra.csv
expect_exit 2 memlens compare before after
expect_match err 'NEW holds GPU-00000001.* driver 1\.0 .* driver 2\.0'
mkdir empty
expect_exit 2 memlens compare before empty

# edit_all FROM TO PROGRAM
edit_all() {
    mkdir -p "$2"
    for file in "$1"/*.csv; do edit "$file" "$3" >"$2/${file##*/}"; done
}

simulate old repeats=4 noise=0.3
simulate new repeats=4 noise=0.3 seed=2
expect_exit 0 memlens compare old new
edit_all new slower 'is("agent=cpu") { scale(0.8) }'
expect_exit 1 memlens compare old slower
expect_match out 'FAIL regression .*agent=cpu'
expect_exit 0 memlens compare old/node1-1.csv slower/node1-1.csv

# A card that is known to wander is not failed for wandering, and a repeat that shared its GPU is left out.
edit_all old wandering "is(\"$dram\") { scale(FILENAME ~ /[12].csv/ ? 1.1 : 0.95) }"
edit_all new wandered "is(\"$dram\") { scale(0.95) }"
expect_exit 0 memlens compare wandering wandered
expect_exit 1 memlens compare old wandered
edit_all new throttled 'FILENAME ~ /4.csv/ && is(" bandwidth$") { scale(0.5); set("flags", "throttled") }'
expect_exit 1 memlens compare old throttled
echo 'fact/throttle_reasons,value,value=throttled,a hot afternoon' >accept.csv
expect_exit 3 memlens compare old throttled --accept accept.csv
expect_match out 'in some runs only'
edit_all new shared 'FILENAME ~ /4.csv/ && is(" bandwidth$") { scale(0.5); set("flags", "shared-gpu") }'
expect_exit 0 memlens compare old shared
expect_match out 'inconclusive: 0\.'

# Other pages, as under another driver, move what depends on L2 alike in every repeat. These are the widest moves seen.
hot='^persistence/kernel0/.* bandwidth'
for side in old new; do
    edit_all $side $side-full "is(\"$hot\") { set(\"hint\", \"persisting\"); set(\"set_aside\", 2^24) }"
    edit_all $side $side-roomy "is(\"$hot\") { set(\"hint\", \"persisting\"); set(\"set_aside\", 2^25) }"
done
edit_all new-full moved "is(\"$hot\") { scale(0.9) } is(\"kernel0/.* resident\") { scale(0.925) }
    is(\"^bandwidth/kernel0/.*device.*=16MiB\") { scale(0.943) }"
expect_exit 0 memlens compare old-full moved
expect_match out 'inconclusive: 3\.'
expect_exit 0 memlens compare {old-full,moved}/node1-1.csv
edit_all new-full broken "is(\"$hot\") { scale(0.8) }"
expect_exit 1 memlens compare old-full broken
edit_all new-roomy broken "is(\"$hot\") { scale(0.93) }"
expect_exit 1 memlens compare old-roomy broken
edit_all new-roomy moved "is(\"$hot\") { scale(0.956) }"
expect_exit 0 memlens compare old-roomy moved
edit_all new broken 'is("kernel0/.* resident") { scale(0.85) }'
expect_exit 1 memlens compare old broken

edit_all new flaky "FILENAME ~ /3.csv/ && is(\"$check\") { set(\"status\", \"fail\") }"
expect_exit 1 memlens compare old flaky
edit_all old varying "FILENAME ~ /3.csv/ && is(\"$answer\") { set(\"text\", \"4\") }"
expect_exit 0 memlens compare varying new --strict
expect_exit 1 memlens compare new varying --strict

# A host that is known to be restless is held to the fixed limits.
edit_all old restless 'is("agent=cpu|pinned") { scale(FILENAME ~ /[12].csv/ ? 1.3 : 0.7) }'
expect_exit 0 memlens compare restless new
edit_all new collapsed 'is("agent=cpu") { scale(0.25) }'
expect_exit 1 memlens compare restless collapsed

# A large loss in one run of eight is thinned out in the mean, and is no pass.
simulate eight repeats=8 noise=0.3 seed=3
simulate others cards=4 noise=0.3 seed=4
for fault in 'is("gpu/memory=pinned") { scale(0.5) }' "is(\"$dram\") { scale(0.6) }"; do
    cp -r eight flickering
    edit eight/node1-5.csv "$fault" >flickering/node1-5.csv
    expect_exit 3 memlens compare old flickering
    expect_match out 'rerun .*in some runs only, bandwidth .*: -[45]'
    expect_exit 3 memlens fleet flickering others/node[234]-1.csv --threshold 8
    rm -r flickering
done
