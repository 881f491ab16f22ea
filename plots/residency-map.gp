# Which parts of a buffer stayed in L2.
if (!exists("figure")) { figure = "residency-map" }
load "layout/data.gp"

heading = "Which parts of the hot set stayed in L2"
explanation = "Dark parts stayed. On the right, the resident share of the whole buffer."
x_title = "Position in the hot set (% of its length)"
labels_above = phone || slide
row_height = 22; above = 34; below = 52; plot_right = width - edge - (phone || slide ? 44 : 124)
load "layout/rows.gp"

set palette defined (0 "#F0F2F4", 0.5 "#6BAED6", 1 "#08306B")
set cbrange [0:1]
set cbtics ("0" 0, "0.5" 0.5, "1" 1) scale 0 offset 0, 0.5 font ",11"
set colorbox horizontal user origin screen px(plot_right - 160), py(body_top + 10) \
    size screen px(160), 10.0 / height noborder
set label "resident share" at screen px(plot_right - 170), py(body_top + 5) right font regular(11)
do for [r = 1:records] {
    if (Kind[r] eq "total") {
        set label sprintf("%.2f%s%s", Value[r], phone || slide ? "" : sprintf(" (%.2f–%.2f)", Low[r], High[r]), \
            Flagged[r] ? "*" : "") at screen px(plot_right + 10), first Y[r] + lowered
    }
}
set border 1
set xrange [0:100]
set xtics 25
plot data skip 1 using (is("part") ? 50 * ($7 + $8) : NaN):($5 + lowered):(50 * ($8 - $7)):(0.4 - lowered):6 \
    with boxxyerror lc palette lw 0.3 fill solid border
unset output
