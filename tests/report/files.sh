# Usage, what a report may replace, and life without a working gnuplot.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

made_up -v run=run1 >run.csv
cp run.csv original.csv
mkdir temporary
export TMPDIR=$PWD/temporary

expect_exit 2 memlens report -o page.html
expect_match err 'takes results files'
expect_exit 2 memlens report run.csv
expect_match err 'needs -o'
expect_exit 2 memlens report run.csv -o page.html --format csv
expect_exit 2 memlens report absent.csv -o page.html
expect_match err 'absent.csv'
echo 'shopping,list' >other.csv
expect_exit 2 memlens report other.csv -o page.html
[ ! -e page.html ] || fail "a page was written for bad input"
expect_exit 3 memlens report run.csv -o absent/page.html
expect_match err 'cannot create absent/page.html'
expect_exit 3 memlens report run.csv -o /dev/full
expect_exit 2 memlens report run.csv --figures other.csv
expect_match err 'not a folder'

ln -s run.csv link.html
for target in run.csv original.csv link.html; do
    expect_exit 2 memlens report run.csv -o $target --force
    expect_match err 'holds results'
done
cmp run.csv original.csv

echo 'my notes' >page.html
expect_exit 2 memlens report run.csv -o page.html
expect_equal "$(cat page.html)" 'my notes'
report run.csv --force
report run.csv
expect_exit 0 memlens report run.csv -o -
cmp out page.html

# A write that fails leaves the earlier page, and one that succeeds keeps its mode and the link to it.
mkdir site
cp page.html site/real.html
chmod 640 site/real.html
ln -s real.html site/page.html
(ulimit -f 8 && expect_exit 3 memlens report run.csv -o site/page.html)
expect_match err 'cannot write to site/page.html.*the earlier file is as it was'
cmp page.html site/real.html
expect_exit 0 memlens report run.csv -o site/page.html --filter ^abi
expect_match site/real.html 'Only the cases that --filter'
expect_equal "$(stat -c %a site/real.html) $(echo site/*)" '640 site/page.html site/real.html'

mkdir nothing broken
expect_exit 0 with_path nothing run.csv -o page.html
expect_equal "$(grep -c gnuplot page.html) $(grep -c 'install it' err)" '1 1'
expect_match page.html '<table'
expect_match page.html '1\.32×'
expect_no_match page.html '<svg|<figure'
expect_exit 3 with_path nothing run.csv --figures later
[[ -s later/speedup.gp && -s later/speedup.dat ]] || fail "the scripts and data need no gnuplot"

printf '#!/bin/sh\necho "no <svg> terminal" >&2\nexit 1\n' >broken/gnuplot
chmod +x broken/gnuplot
expect_exit 3 with_path broken run.csv -o page.html
expect_match err 'cannot draw .*no <svg> terminal'
expect_match page.html 'is missing: gnuplot failed: no &lt;svg&gt; terminal'
expect_match page.html '<table'

need_gnuplot
report run.csv --figures figures
report run.csv --figures figures
for file in speedup.gp speedup.dat speedup.svg layout/data.gp; do
    echo '# mine' >>figures/$file
    expect_exit 2 memlens report run.csv --figures figures --filter ^persistence
    expect_match err "figures/$file exists"
    expect_match figures/$file '# mine'
    expect_exit 0 memlens report run.csv --figures figures --force --filter ^persistence
    expect_no_match figures/$file '# mine'
done
# What an earlier report wrote is replaced, though the data differ.
made_up -v scale=0.5 >slower.csv
expect_exit 0 memlens report slower.csv --figures figures --filter ^bandwidth
expect_equal "$(record figures/bandwidth.dat point $((1 << 30)) 0)" 900

# One figure that cannot be drawn does not take the others of its process with it.
mkdir choosy
printf '#!/bin/sh\ncase "$*" in *" speedup.gp"*) exit 1 ;; esac\nexec "%s" "$@"\n' "$(command -v gnuplot)" >choosy/gnuplot
chmod +x choosy/gnuplot
expect_exit 3 with_path choosy run.csv -o page.html
expect_equal "$(grep -o 'The figure [a-z-]* is missing' page.html)" 'The figure speedup is missing'

expect_exit 3 with_path broken run.csv --figures figures
[ ! -e figures/speedup.svg ] || fail "an old picture lies beside new data"
expect_equal "$(ls -A temporary)" ''

# The user's own gnuplot settings do not reach the page.
echo 'exit status 1' >.gnuplot
HOME=$PWD report run.csv
expect_match page.html '<svg'
