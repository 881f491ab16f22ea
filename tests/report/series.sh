# A series: the date of each lasting change, the facts that came with it, and a bad night told apart from it.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"
findings() { sed -n '/^Findings$/,/^Changes$/p' words | grep -Ev '^(Findings|Changes|)$' >findings; }

copies calm nights=365
report_words calm
findings
expect_equal "$(cut -c1-10 findings | xargs)" 'PASSRun 36 steadyNo f'

copies year nights=365 step=201 bad=90 loss=0.05 driver=600.1.1
report_words year
findings
expect_match findings '^FAILRun 365 against run 1: bandwidth of device memory.* passing: 198; failing: 165;'
expect_match findings '^lastingFrom 2026-07-20 \(run 201\)bandwidth of device memory[^:]*: -(4\.9|5\.[01])% over 3 cells.*driver: 500\.1\.1 → 600\.1\.1'
expect_match findings '^bad nightOn 2026-03-31 \(run 90\) only.*No recorded fact'
expect_equal "$(wc -l <findings)" 3
expect_match words '^Run 90\|FAIL\|[0-9]+\|2026-03-31\|'
expect_match words '^Run 91\|PASS\|'

# --threshold is the least loss that counts, in a series as in compare, for a rate and for a time.
for cases in '^bandwidth.*memory=device.*=(256|1024)MiB' '^latency/chase/size=(256|1024)MiB'; do
    rm -rf eighth
    copies eighth nights=8 step=5 loss=0.2 cases="$cases"
    [[ $cases == ^bandwidth* ]] && size=20 || size=25
    for threshold in $((size - 1)) $((size + 1)); do
        counts=$((threshold < size))
        expect_exit $counts memlens compare eighth/1-1.csv eighth/1-8.csv --threshold $threshold
        report_words eighth --threshold $threshold
        expect_equal "$(grep -c '^lastingFrom 2026-01-05' words || true)" $counts
        expect_equal "$(grep -c '^steady' words || true)" $((!counts))
    done
done

# A drift is one change of its whole size, whatever its pace, and though the driver changes on the way.
for drift in 0.0005 0.002 0.008; do
    rm -rf drifting
    copies drifting nights=60 drift=$drift step=30 driver=600.1.1
    report_words drifting
    findings
    expect_equal "$(grep -c 'bandwidth of.*%, gradually, over 3 cells' findings) $(wc -l <findings)" '1 3'
    size=$(sed -nE 's/^lastingBy .*: -([0-9.]+)%, gradually.*/\1/p' findings)
    awk -v got="$size" -v drift=$drift 'BEGIN { share = got / 100 / (1 - (1 - drift) ^ 59); exit !(share > 0.93 && share < 1.05) }' ||
        fail "a drift of $drift a night came to $size%"
done

# edited FIRST LAST CONDITION ACTION: a month of nights, of which those are edited.
edited() {
    local night
    rm -rf month
    copies month nights=30
    for night in $(seq "$1" "$2"); do
        change "$3" "$4" <"month/1-$night.csv" >edited.csv
        mv edited.csv "month/1-$night.csv"
    done
    report_words month "${@:5}"
    findings
}
halve='$c["value"] /= 2; $c["low"] = $c["high"] = $c["samples"] = ""'

# One cell among many, for 13 nights, and then back.
edited 10 22 '$c["case"] ~ /^bandwidth.*device.hint=streaming/' "$halve"
expect_match findings '^lastingFrom 2026-01-10 .*single cells: -(49|50)\..% in bandwidth/copy/.*streaming'
expect_match findings '^lastingFrom 2026-01-23 .*which is better'
expect_match findings '^PASSRun 30 .*failing: 13;'
edited 29 30 '$c["memory"] == "pinned" && $c["agent"] == "gpu"' "$halve"
expect_match findings '^recentFrom 2026-01-29 .*too recent to tell.*bandwidth of kernels over the link'

# One kind among those in device memory is named as such.
mkdir kind
for night in 1 2 3; do
    change 1 "\$c[\"run\"] = \"night$night\"" <"$source_root/results/h100-580.178.04-cuda-13.0.csv" |
        change "$night == 3 && "'$c["case"] ~ /^bandwidth.*gpu.memory=device.*iB$/' "$halve" >"kind/$night.csv"
done
report_words kind
expect_match words '^recent.*bandwidth of device memory, [^:]*device[^:]*: -50'

# A new method is no change, and neither is what another process did.
edited 10 30 '$c["class"] == "measurement"' '$c["revision"] = 2; '"$halve"
expect_no_match findings '^(lasting|bad night|recent|steady)'
edited 10 20 '$c["class"] == "measurement"' '$c["flags"] = "shared-gpu"; '"$halve"
expect_no_match findings '^(lasting|bad night|recent|steady)'
expect_match findings 'without a verdict: 11'

edited 12 30 '$c["metric"] == "singular"' '$c["status"] = "fail"'
expect_match findings '^lastingFrom 2026-01-12 .*newly failing: 1 row, classify/pointer/memory=device singular \(pass → fail\)'
edited 5 5 '$c["case"] == "fact/l2_bytes"' '$c["value"] = 1000'
expect_match findings '^bad nightOn 2026-01-05 .*l2_bytes: 41943040 → 1000'

# A figure in another unit is passed over, and one that cannot be true is named and not followed.
largest='$c["case"] ~ /^bandwidth.*memory=device.*=1024MiB/'
edited 10 20 "$largest" '$c["unit"] = "MB/s"; '"$halve"
expect_no_match findings '^(lasting|bad night|recent)'
edited 10 20 "$largest" '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 9000 + NR'
expect_match findings '^lastingFrom 2026-01-10 .*impossible figures: 2 rows'
expect_no_match findings '%'

edited 1 30 1 '$c["gpu"] = $c["gpu_uuid"] = ""'
expect_match findings 'Run 30 against run 1.* No GPU was measured in 30 runs'

# A file that cannot be read is said to be left out of a folder, and is an error if it was named.
echo rubbish >month/broken.csv
report_words month
expect_match words '^left out.*broken.csv'
expect_exit 2 memlens report month/*.csv -o page.html

# Each of several cards has its own history.
copies node nights=12 cards=3
copies stepped nights=12 cards=3 step=7 loss=0.05
cp stepped/2-* node
report_words node
findings
expect_equal "$(grep -c '^PASSnode1, GPU-0000000[13]: Run 12 against' findings) $(wc -l <findings)" '2 4'
expect_match findings '^lastingnode1, GPU-00000002: From 2026-01-07 '

need_gnuplot
report year --figures figures
expect_match figures/trend.dat $'^step\t1\t0\t200\t.*"2026-07-20"'
expect_equal "$(awk -F'\t' '$1 == "nights" { print $6, $7, $8 }' figures/trend.dat | xargs)" '0 1 88 2 89 89 0 90 199 2 200 364'
expect_equal "$(record figures/trend.dat point 300 0 | head -n 1 | xargs printf %.0f)" -5
expect_match figures/trend.svg '2026-12-31'
