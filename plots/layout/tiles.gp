# Nodes in columns, each a row of tiles. Too many nodes to name are drawn small, and without their names.
key_mark = "bar"
load "layout/margins.gp"
nodes = count("node"); slots = 1; name_letters = 1
do for [r = 1:records] {
    if (Kind[r] eq "tile") { slots = most(slots, int(X[r])) }
    if (Kind[r] eq "node") { name_letters = most(name_letters, least(24, strlen(Text[r]))) }
}
tallest = slide ? room - 8 : 1400
across = width - 2 * edge
tile = least(nodes <= 8 ? 26 : 20, (across - 6.6 * name_letters - 22) / slots); name_width = 6.6 * name_letters + 8; gap = 14
columns_for(size) = most(1, least(nodes, int((across + gap) / (name_width + slots * size + gap))))
lines_for(size) = (nodes + columns_for(size) - 1) / columns_for(size)
named = tile >= 12 && lines_for(tile) * (tile + 2) <= tallest
if (!named) {
    name_width = 0; gap = 5; tile = least(16, real(across) / slots); tallest = least(tallest, 600)
    while (tile > 2 && lines_for(tile) * (tile + 2) > tallest) { tile = tile - 1 }
}
# A few nodes stand in one column, where a GPU that is bad in every node shows as a line.
lines = named && nodes * (tile + 2) <= least(tallest, 400) ? nodes : lines_for(tile)
body_height = lines * (tile + 2) + 8
load "layout/frame.gp"

left_of(node) = edge + ((int(node) - 1) / lines) * (name_width + slots * tile + gap) + name_width
top_of(node) = body_top + 4 + ((int(node) - 1) % lines + 0.5) * (tile + 2)
do for [r = 1:named ? records : 0] {
    if (Kind[r] eq "node") {
        set label (strlen(Text[r]) > 24 ? "…" . Text[r][strlen(Text[r]) - 22:*] : Text[r]) at left_of(Y[r]) - 6, top_of(Y[r]) right
    }
    if (Kind[r] eq "tile") {
        set label Text[r] at left_of(Y[r]) + (X[r] - 0.5) * tile, top_of(Y[r]) center front font regular(11) \
            textcolor rgb (Style[r] <= 2 ? "white" : "black")
    }
}
do for [r = 1:has_hover && !named ? records : 0] {
    if (Kind[r] eq "node") { node = Text[r] }
    if (Kind[r] eq "tile") {
        set label node . ", device " . Text[r] at left_of(Y[r]) + (X[r] - 0.5) * tile, top_of(Y[r]) front font hover_font
    }
}
unset border; unset tics
set margins at screen 0, at screen 1, at screen 0, at screen 1
set xrange [0:width]; set yrange [height:0]
plot data skip 1 using (is("tile") ? left_of($5) + ($4 - 0.5) * tile : NaN):(top_of($5)):(tile / 2.0 - 0.7):(tile / 2.0 - 0.2): \
    (int($3) + 10) with boxxyerror fill solid noborder lc variable
unset output
