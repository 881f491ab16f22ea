# A neighbour that comes and goes fails no pair of runs of a sound node, and hides no fault. Argument: `targets`.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

cells='^(bandwidth/(read|write)/agent=gpu/memory=(pinned|registered)/hint=none|latency/classify/plural|'
cells+='transfer/memcpy/from=pinned/to=device/size=(4|16|64)MiB|allocation/free/memory=pinned)'
busy='bursts=0.25 burst-seconds=0.3 burst-slowdown=3'
for seed in {1..33}; do
    expect_exit 0 simulated "$busy seed=$seed" run --filter "$cells" -o "runs/$seed.csv"
done
built "$1" --no-losses runs >out || true
expect_match out '^1056 ordered pairs: [0-9]+ pass, [0-9]+ have no verdict, 0 fail$'

for seed in {34..38}; do
    expect_exit 0 simulated "$busy seed=$seed kernel-read=40" run --filter "$cells" -o slow.csv --force
    expect_exit 1 memlens compare runs/1.csv slow.csv
    expect_match out 'drain .*kernels over the link, bandwidth/read'
done
