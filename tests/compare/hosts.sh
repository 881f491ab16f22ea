# Many cards on hosts that scatter as real ones do: no false alarm, and a small change that all share is found.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

# edit_each FROM TO PROGRAM
edit_each() {
    mkdir -p "$2"
    for file in "$1"/*.csv; do edit "$file" "$3" >"$2/${file##*/}"; done
}

cards=1000
[ ${#emulator[@]} = 0 ] || cards=50
simulate before cards=$cards hosts=125
simulate after cards=$cards hosts=125 seed=2
expect_exit 0 memlens fleet after
expect_exit 0 memlens compare before after
expect_match out "fine: $cards of $cards"
rm -r before after

simulate before cards=24 hosts=12
simulate after cards=24 hosts=12 seed=2 driver=2.0
edit_each after slower 'is("^bandwidth/.*gpu/memory=(pinned|registered|host)") { scale(0.91) }'
expect_exit 0 memlens compare {before,slower}/node1-1.csv
expect_exit 1 memlens compare before slower
expect_match out '^  Everywhere: bandwidth over the link: -(8|9|10)\.[0-9]% \(-1[0-9]\.[0-9] to -[3-7]\.[0-9]\) on 2[0-4] cards'
expect_match out '^  Everywhere: driver 2.0 in place of 1.0 on 24 cards'
expect_no_match out '^  drain'
edit_each after slower 'is("^bandwidth/.*=16MiB") { scale(0.95) }'
expect_exit 0 memlens compare {before,slower}/node1-1.csv
expect_exit 1 memlens compare before slower

# What all share is told by its median, and the cards that are worse than that come first, worst first.
edit_each after slower "is(\"$dram\") { scale(FILENAME ~ /node7-/ ? 0.3 : FILENAME ~ /node9-/ ? 0.6 : 0.9) }"
expect_exit 1 memlens compare before slower
expect_equal "$(head -n 2 out)" 'FAIL: 24 findings
  Cards that are fine: 0 of 24. To drain: 2. Failing only as most do: 22.'
expect_equal "$(awk '$1 == "drain" { print $2 }' out | xargs)" 'node7 node9'
expect_match out 'Everywhere: bandwidth of device memory: -(9\.[89]|10\.[0-2])% \(-10\.. to -9\..\) on 22 cards'
expect_match out 'FAIL regression +-(9\.[89]|10\.[0-2])% \(24 cards: -(69|70)'

edit_each after slower "is(\"$dram\") || FILENAME ~ /node7-/ && is(\"=2048MiB\") { scale(0.9) }"
expect_exit 1 memlens compare before slower
expect_equal "$(awk '$1 == "drain" { print $2 }' out | xargs)" node7

# In a fleet, a kind or a direction that lost 30% stands out on any host.
for card in 1 2 3 4 5 6; do
    for part in 'gpu/memory=registered/.* bandwidth' '^bandwidth/read/agent=gpu'; do
        cp -r after one
        edit after/node$card-1.csv "is(\"$part\") { scale(0.7) }" >one/node$card-1.csv
        expect_exit 1 memlens fleet one
        expect_equal "$(awk '$1 == "drain" { print $2 }' out)" node$card
        rm -r one
    done
done
