# The first slide: the verdict, and its causes.
if (!exists("figure")) { figure = "0-verdict" }
load "layout/data.gp"

do for [r = 1:records] { if (Kind[r] eq "verdict") { heading = Text[r] } }

load "layout/margins.gp"
body_height = room
load "layout/frame.gp"
level = body_top + 20
do for [r = 1:records] {
    lines = Kind[r] eq "statement" ? lines_in(Text[r], text_letters - 12) : 0
    do for [k = 1:lines] {
        set label line_of(Text[r], text_letters - 12, k) at screen px(edge), py(level) font regular(13)
        level = level + (k < lines ? 17 : 27)
    }
}
unset border; unset tics
plot [0:1] [0:1] -1
unset output
