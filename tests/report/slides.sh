# Figures for slides and phones.
# shellcheck shell=bash source=tests/report/made-up.sh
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
for format in png png pdf; do
    expect_exit 0 memlens report run.csv --figures slides --figure-format $format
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
