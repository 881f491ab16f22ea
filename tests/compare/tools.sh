# The tools that calibrate compare, on runs whose noise is known. Arguments: simulate, floors, targets.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

simulate five repeats=5 cells=200 noise=0.5
expect_exit 0 built "$3" five
expect_match out '20 of 20 ordered pairs'
expect_match out '80 of 80 caught'

simulate wild repeats=5 cells=200 noise=10
expect_exit 1 built "$3" wild
expect_exit 0 built "$2" wild
# These cells move by 1% on their own, 0.5% together and 0.9% by sampling.
expect_match out '^dram-bandwidth +70 +0\.0(1[3-9]|2[0-4])'
expect_exit 2 built "$2" wild/node1-[12].csv
