# Panels over one axis of time, each on a scale of its own, and each with a strip of the nights' verdicts under it.
key_mark = "bar"
load "layout/margins.gp"
panels = count("panel")
title_height = phone ? 70 : 54; strip_height = 14; below = strip_height + (slide ? 26 : 38)
plot_height = slide ? most(60, room - title_height - below) : 130
row_height = title_height + plot_height + below
body_height = panels * row_height
load "layout/frame.gp"
left = edge + 54; right = width - edge - (phone ? 32 : 24)

x_low = 1e30; x_high = -1e30; ticks = 0
array Least[panels]; array Most[panels]
do for [p = 1:panels] { Least[p] = -2; Most[p] = 2 }
set xtics ("" -1e9) offset 0, 0.2
do for [i = 1:labels] {
    r = Label[i]
    if (Kind[r] eq "column") {
        x_low = least(x_low, X[r]); x_high = most(x_high, X[r]); ticks = ticks + 1
        if (!phone || ticks % 2 || count("column") < 5) { set xtics add (Text[r] X[r]) }
    }
}
include(p, v) = (Least[p] = least(Least[p], v), Most[p] = most(Most[p], v), 1)
nights = most(1, int(sum [r = 1:records] (Kind[r] eq "point" ? include(Panel[r], Value[r]) : 0)) / panels)
half_night = most(0.7 * (x_high - x_low) / (right - left), least(0.45 / nights, 0.02) * (x_high - x_low))
set xrange [x_low - 2 * half_night:x_high + 2 * half_night]
set grid ytics lt 1 lc rgb "#ECEEF0"
set style fill solid noborder
title_letters = int((width - 2 * edge) / 7.0)

set multiplot
do for [p = 1:panels] {
    top = body_top + row_height * (p - 1) + title_height
    span = Most[p] - Least[p]; bottom = Least[p] - 0.08 * span; pixel = 1.16 * span / plot_height
    set lmargin at screen px(left); set rmargin at screen px(right)
    set tmargin at screen py(top); set bmargin at screen py(top + plot_height + strip_height)
    set yrange [bottom - strip_height * pixel:Most[p] + 0.08 * span]
    step = step_for(span, 5)
    set ytics step * ceil(bottom / step), step
    set label y_title at screen px(edge + 6), py(top + plot_height / 2) center rotate by 90
    set arrow from graph 0, first 0 to graph 1, first 0 nohead lc rgb "#8A9099" back
    free_from = -1e30
    do for [i = 1:labels] {
        r = Label[i]
        do for [k = 1:Panel[r] == p && Kind[r] eq "panel" ? least(phone ? 2 : 1, lines_in(Text[r], title_letters)) : 0] {
            set label line_of(Text[r], title_letters, k) at screen px(edge), py(top - title_height + 15 * k - 5) font bold(12)
        }
        if (Panel[r] == p && Kind[r] eq "subtitle") { set label Text[r] at screen px(edge), py(top - 28) textcolor rgb quiet }
        if (Panel[r] == p && Kind[r] eq "step") {
            set arrow from first X[r], graph 0 to first X[r], graph 1 nohead lc rgb "#222222" dt 2 lw 1.2
            # A date that would lie on the one before it is left to the findings.
            if (X[r] >= free_from) {
                set label Text[r] at first X[r], screen py(top - 9) center
                free_from = X[r] + 74.0 * (x_high - x_low) / (right - left)
            }
        }
    }
    do for [r = 1:has_hover ? records : 0] {
        if (Panel[r] == p && Kind[r] eq "point") { set label Text[r] at X[r], Value[r] front font hover_font }
    }
    plot for [verdict = 0:2] data skip 1 \
            using (is("nights") && $6 == verdict ? ($7 + $8) / 2 : NaN):(bottom - 8 * pixel):(($8 - $7) / 2 + half_night): \
            ((verdict ? 5 : 3) * pixel):(int($3) + 10) with boxxyerror lc variable, \
        data skip 1 using (is("point") && $2 == p ? $4 : NaN):6 with points ls 11 ps (nights > 60 ? 0.35 : 0.8)
    unset label; unset arrow
}
unset multiplot
unset output
