# A row for each thing, with a bar for each run.
runs = most(1, count("key"))
key_mark = "bar"
row_height = runs == 1 ? 24 : 13 * runs + 9
above = 6; below = 52; plot_right = width - edge - 48
load "layout/rows.gp"

largest = 0
do for [r = 1:records] {
    if (Kind[r] eq "bar") { largest = most(largest, High[r]) }
    if (Kind[r] eq "x-rule") {
        largest = most(largest, Value[r])
        set arrow from first Value[r], graph 0 to first Value[r], graph 1 nohead ls 10 + Style[r] lw 1.2 dt 2 front
    }
}
thickness = slide ? 0.7 / runs : (runs == 1 ? 15.0 : 13.0) / row_height
place(row, style) = row + lowered + (style - (runs + 1) / 2.0) * thickness
do for [r = 1:records] {
    if (Kind[r] eq "bar") {
        set label number(Value[r]) . (Flagged[r] ? "*" : "") at screen px(width - edge), first place(Y[r], Style[r]) \
            right font regular(runs == 1 ? 12 : 11)
    }
}
set xrange [0:1.02 * largest]
set xtics step_for(largest, (plot_right - plot_left) / 55)
set grid xtics lt 1 lc rgb "#ECEEF0"
plot data skip 1 using (is("bar") ? $6 / 2 : NaN):(place($5, $3)):($6 / 2):(0.45 * thickness):(int($3) + 10) \
        with boxxyerror fill solid noborder lc variable, \
    data skip 1 using (is("bar") ? $7 : NaN):(place($5, $3)):($8 - $7):(0) \
        with vectors heads size screen 0.004, 90 fixed lc rgb "black" lw 1
unset output
