# Many cards: a fleet, an upgrade of two folders, and how the question is told from the input.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

copies old cards=16
copies new cards=16 seed=2 driver=600.1.1 slow=8 loss=0.2
copies slower cards=16 seed=3 driver=600.1.1 slow=1 loss=0.1

report_words old
expect_match words '^PASSEach card against the best of its like: nothing fails the gate.Cards that are fine: 16 of 16'
expect_exit 1 memlens fleet new
counts=$(grep -o 'Cards that are fine.*' out)
report_words new/*.csv
expect_match words "^FAILEach card against the best of its like: .*$counts"
expect_match words 'drain\|node1\|GPU-00000008\|card\|[^|]*: -(19|20)\..% over'
expect_match words '^FAIL regression\|-(19|20)\..% \(2 cards'

report_words old new
expect_match words '^FAILNew against old: .*Cards that are fine: 14 of 16. To drain: 2'
expect_match words '^changed\|500.1.1\|600.1.1\|driver\|'
report_words old slower
expect_match words 'Everywhere: bandwidth of device memory.*: -(9\.9|10\.[01])% .* on 16 cards; the software is to blame'
expect_match words '^For the vendor: bandwidth of device memory'
expect_no_match words 'drain'
report_words old/1-1.csv new
expect_match words '^FAILNew against old'

# A page names a hundred cards, and with --all every one.
copies large cards=220 slow=2 loss=0.2
report_words large
expect_match words 'and 10 more; --all lists them'
sed '/<details/,$d' page.html >opening
expect_match opening 'drain:.* node.* and 109 more: .*bandwidth of device memory'
expect_no_match opening '<table'
report_words large --all
expect_equal "$(grep -o 'drain|node' words | wc -l)" 110

report_words old --as series
expect_match words 'Run 16 against run 1'
report_words old new --as fleet
expect_match words 'Each card against the best of its like.* of 32'
expect_exit 2 memlens report old --as upgrade -o page.html
expect_match err 'two runs, or two files or folders'
expect_exit 2 memlens report old --as trend -o page.html

# One command on a host with two GPUs is no upgrade. Two commands, two drivers or a replaced card are.
mkdir pair
cp "$source_root/results/h100-580.178.04-cuda-13.0.csv" pair/0.csv
second() {
    change 1 '$c["run"] = $c["run"] "b"; $c["gpu_uuid"] = "GPU-2"' <pair/0.csv | change "$@" >pair/1.csv
}
elsewhere='$c["case"] == "fact/device"'
second "$elsewhere" '$c["value"] = 1'
cat pair/*.csv >both.csv
for paths in both.csv pair 'pair/0.csv pair/1.csv'; do
    # shellcheck disable=SC2086 # one path or two
    report_words $paths
    expect_match words '^NO VERDICTEach card against the best of its like'
done
for fact in command driver; do
    second 1 "if ($elsewhere) \$c[\"value\"] = 1; if (\$c[\"case\"] == \"fact/$fact\") \$c[\"text\"] = \"other\""
    report_words pair/*.csv
    expect_match words 'Run 2 against run 1'
done
second 0 ''
report_words pair
expect_match words 'Run 2 against run 1'

# Two folders that compare would refuse, since the second has a card under two drivers.
copies first nights=4
copies second nights=8 step=6 driver=600.1.1 seed=2
report_words first second
expect_match words 'Run 12 against run 1'

: >new/empty.csv
report_words new
expect_match words 'rerun\|[^|]*empty.csv'

need_gnuplot
report new --figures fleet
expect_equal "$(awk -F'\t' '$1 == "tile" && $3 == 2 { print $5, $4 }' fleet/cards.dat | xargs)" '2 8 3 8'
expect_match fleet/cards.svg 'node2'
expect_equal "$(awk -F'\t' '$1 == "dot" && $5 == 1 { printf "%s:%.1f\n", $3, $6 }' fleet/spread.dat | uniq -c | xargs)" '14 0:1.0 2 2:0.8'
report old slower --figures upgrade
expect_match upgrade/cards.svg 'hold the software: 16'
expect_match upgrade/changes.svg 'median over the cards'

report_words "$source_root"/results/h100-580.178.04-cuda-13.{0,2}.csv
expect_match page.html '<h1>Toolkit cuda-13\.2[.0-9]* against cuda-13\.0'
