# Many hosts show a loss that is too small for one, and what all share is said once.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

cards first.csv before 12
edit second.csv "$new_driver" >upgraded.csv
cards upgraded.csv after 12
expect_exit 0 memlens compare before after
expect_match out '^  Everywhere: driver 590.1 in place of 580[0-9.]+ on 12 cards'

edit_all after slower "$(slower "$link" 1.045)"
expect_exit 0 memlens compare {before,slower}/1.csv
expect_exit 1 memlens compare before slower
expect_match out '^  Everywhere: bandwidth of kernels over the link: -4\.[0-9]% .* on 12 cards'
expect_equal "$(drained)" ''

# What all share is told by its median, and the cards that are worse than that come first, worst first.
edit_all after slower "is(\"$dram\") { scale(FILENAME ~ /.7.csv/ ? 0.3 : FILENAME ~ /.9.csv/ ? 0.6 : 0.9) }"
expect_exit 1 memlens compare before slower
expect_match out '^FAIL: 12 findings$'
expect_match out '^  Cards that are fine: 0 of 12\. To drain: 2\. To hold for the software: 10\.'
expect_equal "$(drained)" 'node7 node9'
expect_match out 'FAIL regression +-(9|10)\.[0-9]% \(12 cards: -(69|70)'

edit_all after slower "is(\"$dram\") || FILENAME ~ /.7.csv/ && is(\"=2GiB bandwidth\") { scale(0.9) }"
expect_exit 1 memlens compare before slower
expect_equal "$(drained)" node7
