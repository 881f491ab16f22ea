#!/usr/bin/env bash
# `quick` on eight GPUs, by a task each under Open MPI and then by --device all. In between, two cards have gone bad.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/figures.sh"
need jq
[[ $(mpirun --version 2>/dev/null) == *"Open MPI"* ]] || skip "Open MPI is not installed"
export TMPDIR=$scratch MEMLENS_LOCK_DIR=$scratch OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

MEMLENS_SIMULATE='gpus=8 dram=3100' expect_exit 0 mpirun -n 8 --host localhost:8 --oversubscribe --bind-to none \
    --mca oob_tcp_if_include lo "$MEMLENS" run --preset quick -o 'old/%r.csv'
for rank in {0..7}; do expect_match "old/$rank.csv" ",fact/pci_address,.*,0000:${rank}0:00.0,"; done
for verdict in fleet health; do
    expect_exit 0 memlens "$verdict" old --format json
    expect_json '[.cards[].action] | [length, unique]' '[8,["none"]]'
done

expect_exit 0 simulated 'gpus=8 seed=2 dram=3100 3:dram=1860 5:lanes=8' run --preset quick --device all -o 'new/%u.csv'
expect_equal "$(ls new)" "$(cut -d, -f6 old/*.csv | grep ^GPU- | sort -u | sed 's/$/.csv/')"
for verdict in 'fleet new' 'health new' 'compare old new'; do
    read -ra words <<<"$verdict"
    expect_exit 1 memlens "${words[@]}" --format json
    expect_json '[.cards[] | select(.action != "none") | [.device, .action]] | sort' '[["3","drain"],["5","drain"]]'
    expect_json '.cards | length' 8
done
expect_json '.cards[] | select(.device == "3") | [.causes[].change // empty | round] | min' -40

need gnuplot
expect_exit 0 memlens report new -o fleet.html
expect_match fleet.html 'FAIL'
expect_match fleet.html 'gen5 x8'
