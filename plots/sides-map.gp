# The side of L2 that each multiprocessor and each chunk of memory belongs to.
if (!exists("figure")) { figure = "sides-map" }
load "layout/data.gp"

heading = "The two sides of L2"
explanation = "Blue is side 0, and orange side 1. A page is 2 MiB, and a box in the first page is a chunk of 4 KiB."
labels_above = phone
row_height = 22; above = 6; below = 6; plot_right = width - edge
load "layout/rows.gp"

set palette defined (0 Colours[2], 1 Colours[6])
set cbrange [0:1]
unset colorbox; unset border; unset xtics
set xrange [0:1]
# The strips of one page lie close together.
plot data skip 1 using (is("part") ? ($7 + $8) / 2 : NaN):($5 + lowered):(0.44 * ($8 - $7)): \
    (($5 > 2 ? 0.47 : 0.3) - lowered):6 with boxxyerror lc palette fill solid noborder
unset output
