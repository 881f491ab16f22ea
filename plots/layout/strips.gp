# A strip of dots for each row, each on a scale of its own. The values are ratios, or differences where the row's style is 1.
key_mark = "dot"
labels_above = 1
row_height = phone ? 66 : 46; above = 0; below = 4; plot_right = width - edge - 10
load "layout/rows.gp"

array InPoints[rows]; array Reach[rows]
level_of(row, v) = InPoints[int(row)] ? v : log(v)
across(row, v) = level_of(row, v) / Reach[int(row)]
do for [i = 1:labels] {
    r = Label[i]
    y = int(Y[r])
    if (Kind[r] eq "row") { InPoints[y] = Style[r] }
    if (Kind[r] eq "band") { Reach[y] = most(0.024, 1.5 * level_of(y, High[r])) }
}
reach(y, v) = (Reach[y] = most(Reach[y], 1.05 * abs(level_of(y, v))))
ignored = sum [r = 1:records] (Kind[r] eq "dot" ? reach(int(Y[r]), Value[r]) : 0)

# In rows: the strip lies between the row's words and its scale.
half = (row_height - (phone ? 54 : 40)) / 2.0 / row_height
middle = 0.5 - 20.0 / row_height - half
do for [i = 1:labels] {
    r = Label[i]
    if (Kind[r] eq "band") {
        y = Y[r]
        if (phone) { set label Text[r] at screen px(plot_left + 3), first y - 0.5 + 24.0 / row_height textcolor rgb quiet }
        if (!phone) { set label Text[r] at graph 1, first y - 0.5 + 10.0 / row_height right textcolor rgb quiet }
        if (High[r] > Low[r]) {
            set object rectangle from across(y, Low[r]), y + middle - half to across(y, High[r]), y + middle + half \
                behind fc rgb "#E3E6EA" fill solid noborder
        }
        set arrow from -1, y + middle + half to 1, y + middle + half nohead lc rgb "#8A9099" back
        tick = 1.01
        do for [t in "1.02 1.05 1.1 1.25 1.5 2 4 10 100"] { if (log(real(t)) <= 0.92 * Reach[int(y)]) { tick = real(t) } }
        do for [side = -1:1] {
            v = InPoints[int(y)] ? side * least(tick - 1, 0.9 * Reach[int(y)]) : tick**side
            set arrow from across(y, v), y + middle - (side ? -0.5 : 1) * half to across(y, v), y + middle + half \
                nohead lc rgb "#555B63" back
            set label (InPoints[int(y)] ? (side ? sprintf("%+.0f points", 100 * v) : "0") : sprintf(side ? "%.2f" : "%.0f", v)) \
                at across(y, v), y + 0.5 - 12.0 / row_height center font regular(11)
        }
    }
}
do for [r = 1:has_hover ? records : 0] {
    if (Kind[r] eq "dot") { set label Text[r] at across(Y[r], Value[r]), Y[r] + middle + 0.7 * half * X[r] front font hover_font }
}
unset border; unset xtics
set xrange [-1:1]
plot data skip 1 using (is("dot") ? across($5, $6) : NaN):($5 + middle + 0.7 * half * $4):($3 > 0 ? 0.6 : 0.4):(int($3) + 10) \
    with points pt 7 ps variable lc variable
unset output
