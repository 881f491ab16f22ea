# For a figure with a labelled row for each thing: writes the labels, and places the plot beside them.
rows = 1; longest = 0
do for [r = 1:records] { if (Kind[r] eq "row") { rows = most(rows, int(Y[r])); longest = most(longest, strlen(Text[r])) } }
plot_left = (y_title eq "" ? 24 : 48) + 0.95 * letter * longest
body_height = above + rows * row_height + below
load "layout/frame.gp"
plot_top = body_top + above; plot_bottom = plot_top + rows * row_height
do for [r = 1:records] {
    if (Kind[r] eq "row") { set label Text[r] at screen px(plot_left - 8), first Y[r] right }
}
unset ytics
set yrange [rows + 0.5:0.5]
set lmargin at screen px(plot_left); set rmargin at screen px(plot_right)
set tmargin at screen py(plot_top); set bmargin at screen py(plot_bottom)
set label x_title at screen px((plot_left + plot_right) / 2), py(body_top + body_height - 14) center font regular(13)
set label y_title at screen px(20), py((plot_top + plot_bottom) / 2) center rotate by 90 font regular(13)
