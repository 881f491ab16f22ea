# Several runs: their labels, the verdicts of compare, and the trend.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

made_up >1.csv
made_up -v run=run2 -v driver=500.2.2 >2.csv
made_up -v run=run3 -v driver=500.3.3 -v scale=0.9 >3.csv

# agree STATUS WORD ARGUMENT...: compare exits so, and the page has that verdict with as many failing rows.
agree() {
    local status=$1 word=$2 failing
    shift 2
    expect_exit "$status" memlens compare --all "$@"
    failing=$(grep -c '^ *FAIL [a-z]' out || true)
    report_words "$@"
    expect_match words "^${word}Run 2 against run 1"
    expect_equal "$(grep -c '^FAIL [a-z]' words || true)" "$failing"
}

agree 0 PASS 1.csv 2.csv
expect_match words '^Run 2: driver 500\.2\.2 \(1 known\)'
expect_match words '^Model, cuda-13\.0\.88, 2 runs'
expect_match words '^changed\|500\.1\.1\|500\.2\.2\|driver\|'
agree 1 FAIL 1.csv 3.csv
expect_match words '^FAIL regression\|-10\.0% .*\|1800 GB/s\|1620 GB/s\|bandwidth/copy/.*size=1024MiB'
agree 0 PASS 3.csv 1.csv
agree 0 PASS 1.csv 3.csv --threshold 15
agree 0 PASS 1.csv 3.csv --filter ^latency
printf 'bandwidth/*,bandwidth,12%%,a slower clock\nspace/*,*,skip,gone\n' >accept.csv
agree 0 PASS 1.csv 3.csv --accept accept.csv
expect_match words 'accepted: a slower clock'
expect_match words '^2\|space/\*\|\*\|gone\|'
grep -v fact/complete 2.csv >unfinished.csv
agree 3 'NO VERDICT' 1.csv unfinished.csv

change '$c["metric"] == "singular"' '$c["text"] = "host"; $c["status"] = "fail"' <2.csv >answer.csv
agree 1 FAIL 1.csv answer.csv
expect_match words '^device\|device\|fail run 1: device; run 2: host\|'

# The host is named only where nothing else tells two runs apart.
change 1 '$c["host"] = "other"' <2.csv >moved.csv
report_words 1.csv moved.csv
expect_match words '^Run 2: driver 500\.2\.2 \('
change 1 '$c["driver"] = "500.1.1"' <moved.csv >twin.csv
report_words 1.csv twin.csv
expect_match words '^Run 2: other \('

# The runs of one file are taken in order of time.
cat 3.csv 1.csv >both.csv
report_words both.csv
expect_match words '^FAILRun 2 against run 1'

report 1.csv 2.csv 3.csv
expect_match words '^Run 2: driver 500\.2\.2\|PASS\|0\|'
expect_match words '^Run 3: driver 500\.3\.3\|FAIL\|3\|'

need_gnuplot
report 1.csv 2.csv 3.csv --figures three
expect_match three/trend.svg 'Run 3: driver 500\.3\.3'
expect_match words '^recentFrom run 3, too recent to tell.*bandwidth of device memory.*: -10\.0% over 3 cells.*driver: 500\.1\.1 → 500\.3\.3'
expect_equal "$(awk -F'\t' '$1 == "point" && $2 == 1 { printf "%s %.3g\n", $4, $6 }' three/trend.dat | xargs)" '1 0 2 0 3 -10'
expect_match three/trend.svg 'M70\.0+,[0-9.]+ L70\.0' # the axis leaves room for its numbers, whatever the key
expect_match three/latency.svg 'Run 1: driver 500\.1\.1'
rm three/speedup-grid-2.svg
(cd three && gnuplot speedup-grid-2.gp)
expect_match three/speedup-grid-2.svg 'driver 500\.2\.2'

mkdir many
for number in 1 2 3 4 5 6 7 8; do made_up -v run=run$number >many/$number.csv; done
report many --figures eight
expect_match words 'the page is about run 8 alone'
expect_match eight/trend.svg 'run 8'
expect_no_match eight/latency.svg 'Run '

# The newest run is whole if it comes from a pipe, and if it goes on in another file.
mv page.html folder.html
report <(cat many/*.csv)
expect_equal "$(grep -c '<svg' page.html)" "$(grep -c '<svg' folder.html)"
report_words - < <(cat many/*.csv)
expect_match words 'the page is about run 8 alone'
expect_match words '^bandwidth.* reaches 1800 GB/s'
report_words 1.csv - --filter ^bandwidth <3.csv
expect_match words '^FAILRun 2 against run 1'
report_words many
mv words whole
sed -n '1p;20,$p' many/8.csv >many/9.csv
sed -i '20,$d' many/8.csv
report_words many
cmp whole words

# An upgrade opens with the decision and what differs, and plots new over old against the noise.
report 1.csv 3.csv --figures upgrade
expect_match words '^FAILRun 2 against run 1.*driver 500.3.3 in place of 500.1.1'
expect_equal "$(grep -m1 -o 'figure id="[^"]*' page.html)" 'figure id="figure-changes'
expect_match upgrade/changes.dat $'^row\t0\t0\t0\t1\t.*"bandwidth of device memory"'
expect_equal "$(awk -F'\t' '$1 == "dot" && $5 == 1 { printf "%s %.3g\n", $3, $6 }' upgrade/changes.dat | uniq -c | xargs)" '5 0 1 3 2 0.9'
expect_match upgrade/changes.dat $'^band\t0\t0\t0\t1\t0\t0\\.98[0-9]*\t1\\.02\t'
