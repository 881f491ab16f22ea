# The gate's targets on the stored runs, and the tools that measure them. Argument: the program `targets`.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

stored=$source_root/tests/compare/runs
for run in "$stored"/{h100{,-loaded,-drifting*,-held-out*,-calm*,-steady,-restless},h200*}/*.csv.gz; do
    expect_exit 0 memlens health "$run"
done
for folder in h100 h100-loaded h200; do
    for old in 1 2 3 4; do
        for new in 1 2 3 4; do
            [[ "$folder $old $new" =~ ^(h200 1 3|h100-loaded 1 4)$ ]] && status=3 || status=0
            ((old == new)) || expect_exit "$status" memlens compare "$stored/$folder"/{$old,$new}.csv.gz
        done
    done
done

# pairs STATUS PASSES DOUBTS FOLDER...: in all ordered pairs of those runs, which are of one card, none fails.
targets=$1
pairs() {
    local folders=("${@:4}")
    expect_exit "$1" built "$targets" --no-losses "${folders[@]/#/$stored/}"
    expect_match out "^$(($2 + $3)) ordered pairs: $2 pass, $3 have no verdict, 0 fail"
}
pairs 0 54 2 h100 h100-loaded
pairs 0 12 0 h100-sides
pairs 0 11 1 h200
pairs 1 40 16 h100-drifting h100-drifting-loaded
pairs 1 40 16 h100-held-out h100-held-out-loaded
pairs 1 3 9 h200-unsteady
pairs 1 2 10 h200-held-out
pairs 1 8 4 h200-held-out-loaded
pairs 1 20 10 h200-shared h200-shared-loaded
pairs 1 0 12 h200-crowded
pairs 1 26 30 h200-patchy h200-patchy-loaded
pairs 1 2 10 h200-contended
pairs 1 4 8 h200-uneasy-loaded
pairs 0 12 0 h100-calm
pairs 1 34 22 h100-calm h100-calm-loaded
pairs 0 12 0 h100-quick
pairs 0 12 0 h100-steady
pairs 1 5 7 h200-uneven
pairs 1 0 12 h100-restless
pairs 1 0 6 h100-starved
pairs 1 0 12 h100-busy
expect_equal "$(grep -c 'OLD was restless in .* link' out)" 12

# Sound cards of one model on different hosts: those runs, which lack some groups of checks, and the reference runs.
timed='^(bandwidth|latency|persistence|transfer|migration|allocation)/'
for run in "$stored"/{h100,h100-loaded,h200}/1.csv.gz; do
    expect_exit 0 memlens compare "$source_root/results" "$run" --filter "$timed"
done
# A neighbour that took half of the memory's speed, all through a run.
for run in 1:0 2:3 3:3; do
    expect_exit "${run#*:}" memlens compare "$stored"/{h100/1,h100-starved/${run%:*}}.csv.gz --filter "$timed"
done
# A host on which most calls are slower, and a few of them far slower. A fault on top of that still fails.
gzip -dc "$stored/h200-contended/1.csv.gz" >contended.csv
expect_exit 3 memlens compare whole1.csv contended.csv --filter "$timed"
expect_match out 'a slower host could explain it'
expect_exit 3 memlens fleet whole1.csv contended.csv "$stored/h200-patchy/1.csv.gz" --filter "$timed"
edit contended.csv "/\"/ { next } $(slower "$queries" 2.2)" >faulty.csv
expect_exit 1 memlens compare whole1.csv faulty.csv --filter "$timed"
# Slower migrations and staged copies alone are no slower host, so they excuse no call.
edit whole1.csv "/\"/ { next } $(as_card 1) $(slower "$queries" 2) /bound=driver/ && $(slower ' bandwidth$' 1.6)" >faulty.csv
expect_exit 1 memlens compare whole1.csv faulty.csv --filter "$timed"
for model in h100:2550 h200:2070; do
    mapfile -t folders < <(find "$stored" -maxdepth 1 -name "${model%:*}*" ! -name '*-quick')
    expect_exit 1 built "$targets" --no-losses "${folders[@]}"
    expect_match out "^${model#*:} ordered pairs: .* 0 fail"
done
# The calm H100's host shares the link's rate between its directions, where the quiet one's gives each all of it.
both_ways='^transfer/memcpy/both/.*64MiB'
expect_exit 0 memlens compare "$stored"/h100{,-calm}/4.csv.gz --filter "$both_ways"
expect_exit 0 memlens fleet "$stored"/h100{,-calm,-drifting}/4.csv.gz --filter "$both_ways"
# One H200's host takes short rows at half the rate of another's. The other way, that would be a fault.
expect_exit 0 memlens compare "$stored"/h200-{unsteady/1,uneven/4}.csv.gz --filter ^transfer/2d/
edit whole1.csv "/\"/ { next } $(as_card 1) $(slower ^transfer/2d/from=pinned 2)" >faulty.csv
expect_exit 1 memlens compare whole1.csv faulty.csv --filter ^transfer/2d/
edit "$source_root/results/h200-580.178.04-cuda-13.0.csv" "$(as_card 1)" >other.csv
cards other.csv others 2
expect_exit 0 memlens fleet others whole1.csv --filter 'agent=gpu/memory=(device|vmm)/|^persistence/cost'

edit first.csv '{ set("run", "again") } is("^latency/chase/") { scale(1.001) }' >again.csv
built "$1" first.csv again.csv >out || true
expect_match out '^2 ordered pairs: 2 pass, 0 have no verdict, 0 fail$'
expect_match out '^kernels over the link, a kind, 10% +4 +0 +0 +100\.0%$'
edit again.csv "$(slower "$link" 1.1)" >slower.csv
expect_exit 1 built "$1" first.csv slower.csv
expect_match out '^2 ordered pairs: 1 pass, 0 have no verdict, 1 fail  MISSED'
expect_match out '^link +0\.[0-9]+ +0\.09[0-9]$'
expect_exit 2 built "$1" first.csv

# Dealing out the rounds spreads a loss over both runs, unless its cell has none.
if [ ${#emulator[@]} = 0 ]; then
    mkdir pair
    cp first.csv slower.csv pair
    expect_equal "$("$source_root/tests/tools/shuffled.sh" "$1" pair 3)" '6 ordered pairs: 3 pass, 3 have no verdict, 0 fail'
    edit again.csv "$(slower "$dram" 1.1)" >pair/slower.csv
    expect_equal "$("$source_root/tests/tools/shuffled.sh" "$1" pair 3)" '6 ordered pairs: 3 pass, 0 have no verdict, 3 fail'
    # Three rounds show less of a host's scatter than five, which must not make sound runs fail.
    expect_equal "$("$source_root/tests/tools/shuffled.sh" "$1" "$stored/h200-contended" 10 3)" '120 ordered pairs: 51 pass, 69 have no verdict, 0 fail'
fi

reference=$source_root/results/h100-580.178.04-cuda-13.0.csv
expect_exit 0 "$source_root/tests/tools/classifier_speed.sh" "$reference"
expect_match out '^pageable: [0-9.]+ ns against [0-9.]+ ns$'
expect_exit 1 "$source_root/tests/tools/classifier_speed.sh" <(sed 's,/runtime/,/unused/,; s,/memlens/,/runtime/,; s,/unused/,/memlens/,' "$reference")
expect_exit 1 "$source_root/tests/tools/classifier_speed.sh" <(grep -v latency/classify "$reference")
expect_match out '^device: not measured$'
