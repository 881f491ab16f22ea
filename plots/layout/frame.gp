# Opens FIGURE.svg, with the heading above a body of `body_height` pixels, and the key and the notes below it.
is_rule(r) = Kind[r] eq "x-rule" || Kind[r] eq "y-rule"
is_key(r) = Kind[r] eq "key" || is_rule(r)
keys = 0; longest = 0
do for [r = 1:records] { if (is_key(r)) { keys = keys + 1; longest = most(longest, strlen(Text[r])) } }
key_width = 60 + letter * longest
key_columns = most(1, int((width - 30) / key_width))
key_rows = (keys + key_columns - 1) / key_columns

body_top = 72
notes_top = body_top + body_height + 20 * key_rows + (keys ? 16 : 8)
height = notes_top + 17 * count("note") + 4
px(x) = x / real(width)
py(y) = 1 - y / real(height)

set terminal svg size width, height font "sans-serif,12" noenhanced background "white" name "memlens"
set output figure . ".svg"
set label heading at screen px(16), py(20) font bold(17)
set label explanation at screen px(16), py(41) textcolor rgb quiet

k = 0; n = 0
do for [r = 1:records] {
    if (Kind[r] eq "machine") { set label Text[r] at screen px(16), py(58) textcolor rgb quiet }
    if (Kind[r] eq "note") {
        set label Text[r] at screen px(16), py(notes_top + 17 * n) textcolor rgb quiet
        n = n + 1
    }
    if (is_key(r)) {
        left = 16 + key_width * (k % key_columns); level = body_top + body_height + 12 + 20 * (k / key_columns)
        k = k + 1
        set label Text[r] at screen px(left + 38), py(level)
        if (is_rule(r)) {
            set arrow from screen px(left), py(level) to screen px(left + 30), py(level) nohead ls 10 + Style[r] \
                lw 1.2 dt int(Kind[r] eq "x-rule" ? 2 : 4)
        } else {
            set arrow from screen px(left), py(level) to screen px(left + 30), py(level) nohead ls 10 + Style[r] \
                lw (key_is_bar ? 9 : 1.8)
            if (!key_is_bar) { set label "" at screen px(left + 15), py(level) point ls 10 + Style[r] }
        }
    }
}
