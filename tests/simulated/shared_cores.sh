#!/usr/bin/env bash
# Where each core's other thread is busy most of the time, the CPU's work is timed on a core that is free.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/figures.sh"

cells=(--filter '^(allocation/(allocate|free)/|latency/classify/|bandwidth/.*agent=cpu.*size=(16|256)KiB)')
shared='cores=16 shared-cores=0.6' # each changes every 30 ms, so often within a cell

# slow_share FILE: the per cent of its rounds that are a quarter slower than those of free.csv.
slow_share() {
    awk -F, '$11 != "measurement" { next }
        NR == FNR { usual[$9] = $23; next }
        { for (i = split($26, rounds, " "); i; i--) { all++; slow += (rounds[i] / usual[$9]) ^ ($22 == "lower" ? 1 : -1) > 1.25 } }
        END { print int(100 * slow / all) }' free.csv "$1"
}

expect_exit 0 simulated cores=16 run "${cells[@]}" -o free.csv
for seed in 1 2 3; do
    expect_exit 0 simulated "seed=$seed $shared" run "${cells[@]}" -o "$seed.csv"
    (($(slow_share "$seed.csv") < 8)) || fail "$(slow_share "$seed.csv")% of the rounds of seed $seed are slow"
    memlens compare free.csv "$seed.csv" >out || expect_match out '^NO VERDICT' # a long step can outlast a fast core
done

# The process that lends `ipc` memory works on the same core.
expect_exit 0 simulated "$shared" run --filter '^allocation/(allocate|free)/memory=ipc/' --rounds 20 -o lent.csv
(($(slow_share lent.csv) < 8)) || fail "$(slow_share lent.csv)% of the rounds with a second process are slow"

# A moment in which no core is free does not make the search give up.
expect_exit 0 simulated 'cores=16 shared-cores=0.9' run "${cells[@]}" -o crowded.csv
(($(slow_share crowded.csv) < 35)) || fail "$(slow_share crowded.csv)% of the rounds on a crowded host are slow"

# With no core to move to, many rounds are slow. So it is the move that helps.
expect_exit 0 simulated "$shared cores=1" run "${cells[@]}" -o alone.csv
(($(slow_share alone.csv) > 35)) || fail "only $(slow_share alone.csv)% of the rounds on one core are slow"

# A host whose cores are all slow is measured as it is.
expect_exit 0 simulated 'cores=16 shared-cores=1' run "${cells[@]}" -o slow.csv
expect_equal "$(slow_share slow.csv)" 100
expect_exit 1 memlens compare free.csv slow.csv
