# The tools in tools/, on runs whose answers are known. Arguments: simulate, floors, targets.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

simulate five repeats=5 cells=200 noise=0.5
expect_exit 0 built "$3" five
expect_match out '20 of 20 ordered pairs'
expect_match out '80 of 80 caught'
expect_match out '^bandwidth on the gpu.* 20 of 20 faults caught'

simulate wild repeats=5 cells=200 noise=10
expect_exit 1 built "$3" wild
expect_exit 0 built "$2" wild
# These cells move by 1% on their own, 0.5% together and 0.9% by sampling.
expect_match out '^dram-bandwidth +70 +0\.0(1[3-9]|2[0-4])'
expect_match out '^link-bandwidth +itself +1\.[0-9]+ +1\.55'
expect_exit 2 built "$2" wild/node1-[12].csv

reference=$source_root/results/h100-580.178.04-cuda-13.0.csv
expect_exit 0 "$source_root/tests/tools/classifier_speed.sh" "$reference"
expect_match out '^pageable: [0-9.]+ ns against [0-9.]+ ns$'
expect_exit 1 "$source_root/tests/tools/classifier_speed.sh" <(sed 's,/runtime/,/unused/,; s,/memlens/,/runtime/,; s,/unused/,/memlens/,' "$reference")
expect_exit 1 "$source_root/tests/tools/classifier_speed.sh" wild/node1-1.csv
expect_match out '^device: not measured$'
