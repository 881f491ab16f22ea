# Every figure is drawn, holds the run's numbers, and can be drawn again from its folder.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

need_gnuplot

made_up -v run=run1 -v sides=1 >run.csv
report run.csv --figures one
expect_equal "$(cat err)" ''
for script in "$source_root"/plots/*.gp; do
    name=$(basename "$script" .gp)
    [[ ! $name =~ ^(trend|drivers|changes|cards|spread|gpu-matrix|0-verdict)$ ]] || continue # of several runs or GPUs, or a slide
    cmp "$script" "one/$name.gp"
    expect_match "one/$name.svg" 'Model, driver 500\.1\.1, cuda-13\.0\.88'
    expect_match page.html "<figure id=\"figure-$name\">"
    mv "one/$name.svg" first.svg
    (cd one && LC_ALL=C.UTF-8 gnuplot "$name.gp") 2>err # in the C locale gnuplot warns about its degree sign
    expect_equal "$(cat err)" ''
    # The first group is empty, and has the colour that the same process drew with last.
    diff -I '^<g fill="none" color="#FFFFFF"' first.svg "one/$name.svg"
done

# The page stands alone, and its ids do not clash.
expect_no_match page.html '<script|<link|<img|src=|@import|href=.[^#]'
expect_equal "$(grep -oE " id=[\"'][^\"']*" page.html | sort | uniq -d)" ''

# The grid's rows run down from the maximum. 1.01 is shown, but is not coloured as a gain.
expect_equal "$(record one/speedup-grid.dat cell 2 3) $(record one/speedup-grid.dat shade 2 3)" '1.32 1.32'
expect_equal "$(record one/speedup-grid.dat cell 4 3) $(record one/speedup-grid.dat shade 4 3)" '1.01 1'
expect_match one/speedup-grid.svg '\(maximum\) 20'
# A loss of 20% in device memory is clear. A gain of 4% is within the noise of host memory.
expect_match page.html 'device, 1 GiB</td><td>copy</td><td class=number>1800</td><td class=number><mark>1440<'
expect_match page.html 'pinned, 64 MiB</td><td>copy</td><td class=number>50.0</td><td class=number>52.0<'
# The speed-up and then the share that stayed, for each kind of memory and each spelling.
expect_match one/memory-hints.dat $'^row\t.*\t2\t.*"pinned"'
expect_equal "$(for x in 1 2; do record one/memory-hints.dat cell $x 2 && record one/memory-hints.dat shade $x 2; done | xargs)" \
    '0.8 0.8 0.05 1'
expect_match one/spellings.svg 'createpolicy in PTX'
expect_equal "$(record one/spellings.dat cell 1 1) $(record one/spellings.dat cell 1 2)" '1.01 1.12'
expect_equal "$(record one/bandwidth.dat point $((1 << 30)) 0)" 1800
expect_match one/bandwidth.svg 'L2 size, 40 MiB'
expect_match one/bandwidth.svg 'peak of device memory, 2000 GB/s'
expect_equal "$(record one/set-aside-cost.dat point $((20 << 20)) 0)" 720
expect_equal "$(record one/share.dat point 0.75 0) $(record one/hit-ratio.dat point 0.5 0)" '0.75 1.05'
expect_match one/residency-map.dat $'^part\t.*\t1\t0\t0.625\t'
# Ordinary, near and far. The other figures have only the first.
expect_equal "$(record one/sides-bandwidth.dat point $((1 << 30)) 0 | xargs)" '1800 1900 1100'
expect_equal "$(record one/sides-cost.dat point $((20 << 20)) 0 | xargs)" '720 1750 700'
strip() { awk -F'\t' -v y="$1" '$1 == "part" && $5 == y { printf "%d", $6 }' one/sides-map.dat; }
expect_equal "$(strip 1) $(strip 2) $(strip 3 | cut -c1-12)" '0011 10 101001011010'

expect_equal "$(record one/transfer.dat point $((8 << 20)) 0 | xargs)" '35 41'
expect_match one/transfer.svg 'PCIe gen5 x16, 63\.0 GB/s'
# Pinned memory in both directions, alone and both ways at once. Only pageable memory differs from it.
expect_equal "$(for x in 1 2 3 4; do record one/transfer-memory.dat cell $x 1; done | xargs)" '42 23 48 31'
expect_equal "$(record one/transfer-memory.dat shade 3 2) $(record one/transfer-memory.dat shade 3 3)" '0.1875 1'
expect_match one/transfer-memory.dat $'^row\t.*\t3\t.*"pinned and pool, 64 MiB"'
expect_equal "$(awk -F'\t' '$1 == "bar" { print $6 }' one/transfer-methods.dat | xargs)" '42 32 23 48 24 31'
[ ! -e one/gpu-matrix.dat ] || fail "one GPU has a figure of the copies between GPUs"
expect_equal "$(record one/migration.dat shade 1 2) $(record one/migration.dat shade 2 2)" '0.25 1'
expect_equal "$(record one/allocation.dat cell 2 2) $(record one/allocation.dat cell 3 1)" '5000000 39000'
expect_match one/allocation.svg '>45\.0<'
expect_no_match one/kernels.dat 4100

sed -i 's/^heading = .*/heading = "My own words"/' one/latency.gp
(cd one && gnuplot latency.gp)
expect_match one/latency.svg 'My own words'

change '$c["case"] ~ /mixed.*size=8MiB.set-aside=0.5max/' '$c["flags"] = "throttled"' <run.csv |
    grep -v fact/complete >doubtful.csv
report doubtful.csv --figures doubtful
expect_match doubtful/speedup-grid.svg '1\.32\*'
expect_match doubtful/speedup-grid.svg 'throttled for 1 value'
expect_match doubtful/speedup-grid.svg 'Unfinished'
expect_equal "$(record doubtful/speedup-grid.dat shade 2 3)" 1

# A sweep that no preset has is drawn too.
grep -E '^schema|mixed/hint=persisting/route=associate.*=0.75max' run.csv >own.csv
report own.csv --figures own
expect_match own/speedup.svg 'persisting hot set, 15 MiB aside'

# Each route has the catalogue's words, and one from another version has its name.
expect_match one/spellings.dat 'No figure here: cuda::annotated_ptr'
memlens list --help | sed -nE '/^Routes/,/^$/s/^  ([^ ]+) +/\1 /p' >routes
echo 'future future' >>routes
head -n 1 run.csv >routes.csv
while read -r route _; do
    grep 'mixed.*route=ptx.*,speedup,' run.csv | sed "s/ptx/$route/g" >>routes.csv
done <routes
report routes.csv --figures routed
expect_equal "$(awk -F'"' '/^row/ { print $2 }' routed/spellings.dat)" "$(cut -d' ' -f2- routes)"

# Kinds that one kernel was not tried with keep the speed-up of two kernels in turn.
{ cat run.csv && grep 'mixed.*memory=pinned' run.csv | sed 's/mixed/alternate/; s/pinned/registered/g'; } >kinds.csv
report kinds.csv --figures kinds --filter 'size=32MiB/set-aside=0.5max'
expect_equal "$(record kinds/memory-hints.dat cell 1 2) $(record kinds/memory-hints.dat cell 2 3)" '0.8 0.8'
expect_match kinds/memory-hints.svg 'Speed-up, two kernels'

# Whatever part of a run there is draws without complaint.
for step in 2 3 7 20; do
    awk -v step=$step 'NR == 1 || NR % step == 0' run.csv >part.csv
    report part.csv
    expect_match page.html '<svg'
done

expect_exit 0 memlens run --agent cpu --memory pageable --kernel read --hint none --threads 1 \
    --size 16KiB,64KiB,256KiB --filter '^bandwidth/' -o cpu.csv
report cpu.csv
if [ -n "${MEMLENS_EMULATOR:-}" ]; then
    expect_no_match page.html '<svg'
else
    expect_match page.html 'CPU bandwidth by array size'
fi
expect_no_match page.html 'GPU bandwidth|Speed-up'
