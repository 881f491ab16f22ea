# Figures for slides and phones.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

made_up -v run=run1 >run.csv
expect_exit 2 memlens report run.csv --figures slides --figure-format gif
expect_match err 'svg, png or pdf'
expect_exit 2 memlens report run.csv -o page.html --figure-format png

need_gnuplot
report run.csv
expect_equal "$(grep -c 'class=narrow><svg' page.html)" "$(grep -c 'class=wide><svg' page.html)"
expect_equal "$(grep -A1 'class=narrow><svg' page.html | grep -o 'width="[0-9]*"' | sort -u)" 'width="366"'

gnuplot -e 'set terminal pngcairo' 2>/dev/null || skip "gnuplot has no cairo terminals"
mkdir slides
printf '\x89PNG of my own' >slides/latency.png
expect_exit 2 memlens report run.csv --figures slides --figure-format png
rm slides/latency.png

# A dozen slides, which open with the verdict of `compare`.
made_up -v run=run2 | change '$c["case"] ~ /^bandwidth.*memory=device/ && $c["value"]' \
    '$c["value"] /= 2; $c["low"] /= 2; $c["high"] /= 2; $c["samples"] = ""' | change 1 '$c["driver"] = "510.2"' >slow.csv
expect_exit 0 memlens report run.csv slow.csv --figures few --figure-format png -o page.html
few=(few/*.png)
expect_equal "${#few[@]} ${few[0]}" '12 few/0-verdict.png'
expect_match few/0-verdict.dat '^verdict.*"FAIL: Driver 510\.2 against 500\.1\.1"'
expect_match few/0-verdict.dat '^statement.*"hold .*-50\.0 per cent'
expect_match err '--all gives [0-9]+ more slides'
expect_match page.html '<h1>Driver 510\.2 against 500\.1\.1</h1>'

# On the page, each dot has its cell's name for the pointer.
expect_exit 0 memlens report run.csv slow.csv --figures dots -o page.html
expect_equal "$(sed -n 's,.*<circle r=4 fill=transparent><title>\(.*\)</title>.*,\1,p' page.html)" \
    "$(awk -F'\t' '$1 == "dot" { print $10 }' dots/changes.dat | tr -d '"')"
expect_match dots/changes.dat $'^dot\t0\t2\t.*\t0\\.5[0-9]*\t.*"bandwidth/[a-z]+/agent=gpu/memory=device/'

for format in png png pdf; do
    expect_exit 0 memlens report run.csv --figures slides --figure-format $format --all
    expect_equal "$(cat err)" ''
done
for data in slides/*.dat; do
    (($(grep -c '^panel' "$data") <= 1)) || fail "$data has several panels"
    expect_equal "$(od -An -tu2 --endian=big -j16 -N8 "${data%.dat}.png" | xargs)" '0 1920 0 1080'
    expect_equal "$(head -c 4 "${data%.dat}.pdf")" %PDF
done

# Between them, a figure's slides hold all of its points.
report run.csv --figures page
expect_equal "$(cat slides/speedup-part[12].dat | grep '^point' | cut -f3-)" "$(grep '^point' page/speedup.dat | cut -f3-)"
expect_equal "$(cat slides/residency-map*.dat | grep '^total' | cut -f6-)" "$(grep '^total' page/residency-map.dat | cut -f6-)"
