# Transfers, the matrix of a host's GPUs, allocation and migration: their findings and tables.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

made_up >run.csv
report_words run.csv
expect_match words '^transferA copy of 64 MiB .* GPU at 42\.0 GB/s .* back at 48\.0 GB/s .*: 67% and 76% of .*gen5 x16, 63\.0 GB/s'
expect_match words 'Both ways at once \(64 MiB\): 23\.0 GB/s to the GPU and 31\.0 GB/s back'
expect_match words 'pageable memory \(16 MiB\): 6\.00 GB/s to the GPU and 9\.00 GB/s back'
expect_match words '\(8 B\): 6\.00 µs to the GPU and 7\.50 µs back'
expect_match words '^migration16 MiB .* 8\.00 GB/s .* by page faults, and at 38\.0 GB/s .* by prefetch'
expect_match words '^allocationTo allocate 2 MiB takes 45\.0 µs .* 2\.50 µs from a pool.* 1\.20 ms with cudaHostAlloc'
expect_match words '^leaks.* no leak in 2 kinds of memory\.$'
expect_match words '^registering.* accepts: anonymous\. It refuses: file\.$'
expect_match words '^allocation \(5 results\): the time of allocating'
expect_no_match words 'Other measurements|^GPU to GPU|every other GPU'

# Every row has its place in words.
expect_equal "$(sed -n '/^Every transfer/,/^Conformance$/p' words | grep -oE '[0-9] (GB/s|µs|ms)[;|]' | wc -l)" "$(grep -cE ',(transfer|migration|allocation)/[^,]*,1,measurement,' run.csv)"
expect_match words '^pinned to device, by cudaMemcpyAsync\|8 B: 6\.00 µs; 1 MiB: 34\.1 GB/s; 8 MiB: 35\.0 GB/s; 64 MiB: 42\.0 GB/s'
expect_match words '^create a stream\|1\.90 µs'
change '$c["case"] == "allocation/stream"' '$c["metric"] = "faults"' <run.csv >new.csv
report_words new.csv
expect_match words '^allocation/stream\|faults\|1900 ns'

# A disturbed row, or one from a far node, supports no finding. A link that is not PCIe has no known rate.
for action in '$c["flags"] = "shared-gpu"' '$c["case"] = $c["case"] "/from-node=far"'; do
    change '$c["case"] == "transfer/memcpy/from=pinned/to=device/size=64MiB"' "$action" <run.csv >doubt.csv
    report_words doubt.csv
    expect_match words '^transferA copy of 8 MiB .* 35\.0 GB/s .* 41\.0 GB/s'
done
expect_match words '^pinned on a far node to device'
change '$c["case"] == "fact/cpu"' '$c["case"] = "fact/addressing_mode"; $c["text"] = "ATS"' <run.csv >coherent.csv
report_words coherent.csv
expect_no_match words 'PCIe gen5|% of the link'

change '$c["case"] ~ /leak.memory=device/ && $c["metric"] == "host memory"' '$c["status"] = "warn"' <run.csv |
    change '$c["case"] ~ /leak.memory=pinned/' '$c["status"] = "error"' >leaky.csv
report_words leaky.csv
expect_match words '^leaksMemory stays taken after these kinds are freed: device\. *Not known: pinned\.$'

# A series dates a loss in these groups, and finds nothing else.
copies nights nights=20 step=12 loss=0.6 cases=^migration
report_words nights
expect_match words '^lastingFrom 2026-01-12 .*the driver.s work, memory=managed: -(5[89]|6[01])\..% over 4 cells'
expect_equal "$(grep -cE '^(lasting|bad night|recent)' words)" 1

# node HOST GPUS [-v SETTING=VALUE...]: a run on each GPU.
node() {
    local gpu
    for ((gpu = 0; gpu < $2; gpu++)); do made_up -v host="$1" -v gpus="$2" -v gpu=$gpu -v run="$1$gpu" "${@:3}"; done
}

made_up -v gpus=4 -v gpu=1 >one.csv
report_words one.csv
expect_match words '^GPU to GPU.*Writing to another GPU: 300 GB/s, the median of 3 pairs\. The slowest is from GPU 1 to GPU 2, at 30\.0'
expect_match words 'Reading from another GPU: 252 GB/s, the median of 3 pairs\.Each way'
expect_match words 'every other GPU copies too \(64 MiB\): 21\.0 GB/s'
change '$c["case"] ~ /to-device=1/' '$c["flags"] = "throttled"' <one.csv >throttled.csv
report_words throttled.csv
expect_match words 'the median of 2 pairs\.Reading.*without a sound figure for writing: 1 of 3'

# More runs than a page shows in full still fill their matrix, and each host has its own.
node big 8 >big.csv
node small 2 | sed 's/,GPU-/,GPU-1/' >small.csv
cat small.csv big.csv >hosts.csv
report_words hosts.csv
expect_match words '^GPU to GPUCopies of 256 MiB on big, .* of the 2 hosts.* 56 pairs\. The slowest is from GPU 1 to GPU 2'

# Of an upgrade, the matrix is the new side's.
node small 2 -v driver=500.2.2 | sed 's/,GPU-/,GPU-1/; s/^1,small/1,tiny/' |
    change '$c["value"] == 301' '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 310' >later.csv
report_words small.csv later.csv
expect_match words '^GPU to GPU.* driver 500\.2\.2.*Writing to another GPU: 305 GB/s, the median of 2 pairs'

need_gnuplot
expect_exit 0 memlens report hosts.csv --figures all
# Writes, reads and both ways follow each other, eight rows each.
expect_equal "$(grep -c '^cell' all/gpu-matrix-1.dat) $(grep -c '^cell' all/gpu-matrix-2.dat)" "$((64 + 56 + 56)) 8"
expect_equal "$(for y in 1 2 6 9 17; do record all/gpu-matrix-1.dat cell 3 $y; done | xargs)" '302 30 302 252 200'
expect_equal "$(awk -F'\t' '$1 == "shade" && $6 != 1 { print $4, $5 }' all/gpu-matrix-1.dat)" '3 2'

# Tasks that each saw two of four GPUs gave the same numbers to different cards.
{ cat small.csv && sed 's/,GPU-1/,GPU-2/; s/^1,small/1,tiny/' small.csv; } >clash.csv
expect_exit 0 memlens report clash.csv --figures clash
expect_match clash/gpu-matrix.svg 'Cards left out.*: 2'
expect_equal "$(grep -c '^cell' clash/gpu-matrix.dat)" 8

gnuplot -e 'set terminal pngcairo' 2>/dev/null || skip "gnuplot has no cairo terminals"
expect_exit 0 memlens report big.csv --filter '^transfer/.*to=device' --figures slides --figure-format png --all
expect_equal "$(grep -c '^row.* reads from"' slides/gpu-matrix-part2.dat) $(grep -c '^row' slides/gpu-matrix-part2.dat)" '8 8'
