# Reads FIGURE.dat into arrays, one element a record, and sets the style that all figures share.
# Text from the file is only ever a value here: nothing passes it to eval, a macro, a format or the shell.
#
# The file is tab-separated: kind, panel, style, x, y, value, low, high, flagged, text. In its text, ASCII other than
# letters, digits, spaces and .,:;()/+-=_* has become "?", an apostrophe a curly one, and a per cent sign words.
#
#   machine, note, key   text above the plot, below it, and in the key
#   panel, subtitle      the titles of a panel
#   line, point          a line, and after it its points: value at x, with its interval. Sizes are in bytes
#   x-rule, y-rule       a mark across the plot at value
#   row, column, span    the label of row y, of column x, and of the columns from low to high
#   bar; block           value in row y; the row with which a block of rows starts
#   shade, cell          the ratio that colours a cell, and after it the cell's figure
#   part, total          the residency of a buffer from low to high, and of all of it. In sides-map, a part's side
#   band, dot            the noise of row y from low to high, and a ratio in it with its name
#   verdict, statement   the heading and the lines of the first slide
#   node, tile           the name of node y, and its card number x
#   nights, step         nights from low to high with one verdict; where a lasting change began. Time is in days
#   medium               first, if the layout is for png or pdf
data = figure . ".dat"
set encoding utf8
set datafile separator tab
stats data skip 1 using 2 nooutput
records = int(STATS_records)
array Kind[records]; array Panel[records]; array Style[records]; array X[records]; array Y[records]
array Value[records]; array Low[records]; array High[records]; array Flagged[records]; array Text[records]
stats data skip 1 using (r = int($0) + 1, Kind[r] = strcol(1), Panel[r] = int($2), Style[r] = int($3), X[r] = $4, \
    Y[r] = $5, Value[r] = $6, Low[r] = $7, High[r] = $8, Flagged[r] = int($9), Text[r] = strcol(10), 0) nooutput

# gnuplot parses a loop's body anew in each turn, so loops over labels pass over the many records that hold figures.
# Label[1] to Label[labels] are the others' numbers, and one more ends the list.
array Label[records + 1]; labels = 0
is_label(r) = !strstrt(" point dot shade cell part bar tile ", " " . Kind[r] . " ")
ignored = sum [r = 1:records] (is_label(r) ? (labels = labels + 1, Label[labels] = r) : 0)
Label[labels + 1] = records + 1

least(a, b) = a < b ? a : b
most(a, b) = a > b ? a : b
count(kind) = int(sum [each = 1:labels] (Kind[Label[each]] eq kind))
is(kind) = strcol(1) eq kind
number(v) = sprintf(v >= 99.95 ? "%.0f" : v >= 9.995 ? "%.1f" : v >= 0.1 ? "%.2f" : "%.2g", v)
KiB = 1024.0; MiB = KiB**2

# Okabe and Ito's colours, which stay apart under colour blindness, each with a marker of its own.
# The ninth is pale, for what is fine.
array Colours[9] = ["#666666", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222", "#CFE3F1"]
array Markers[9] = [1, 7, 4, 9, 12, 11, 6, 2, 7]
# Open markers are larger, so that a line which lies under another still shows.
array Sizes[9] = [0.7, 0.7, 0.9, 0.9, 1.15, 0.75, 1.15, 0.8, 0.7]
do for [s = 0:8] {
    set linetype 10 + s lc rgb Colours[s + 1]
    set style line 10 + s lc rgb Colours[s + 1] lw 1.8 pt Markers[s + 1] ps Sizes[s + 1]
}
quiet = "#555B63"
regular(size) = sprintf("sans-serif,%d", size)
bold(size) = sprintf("sans-serif Bold,%d", size)

# Text in lines of at most n letters, broken at spaces where there are any.
space_before(s, n) = n < 2 ? 0 : s[n:n] eq " " ? n : space_before(s, n - 1)
first_line(s, n) = strlen(s) <= n ? s : space_before(s, n + 1) ? s[1:space_before(s, n + 1) - 1] : s[1:n]
later_lines(s, n) = s[(space_before(s, n + 1) ? space_before(s, n + 1) : n) + 1:*]
lines_in(s, n) = strlen(s) <= n ? s ne "" : 1 + lines_in(later_lines(s, n), n)
line_of(s, n, k) = k == 1 ? first_line(s, n) : line_of(later_lines(s, n), n, k - 1)

# A slide is laid out as if it were small, and then magnified, so that its letters are large.
medium = Kind[1] eq "medium" ? Text[1] : "svg"
phone = medium eq "phone"; slide = medium eq "png" || medium eq "pdf"
slide_height = 360

# A label in this font is too small to see. The page shows it when the pointer is over its place.
hover_font = "hover,0.01"
has_hover = medium eq "svg"

# In pixels. A figure's script may change these, and sets the words.
width = phone ? 366 : slide ? 640 : 900
edge = phone ? 2 : 16
heading = ""; explanation = ""; x_title = ""; y_title = ""
key_mark = "line"; x_is_size = 0; y_is_logarithmic = 0; guide_slope = 0; guide_at = NaN
# How a heat map writes a cell.
colour_title = ""
value_words(r) = number(Value[r])
interval_words(r) = sprintf("±%.1f%%", 100 * most(High[r] - Value[r], Value[r] - Low[r]) / Value[r])
spread_explanation = "Medians" . (phone ? "." : ", ± the farther end of their 95% intervals.")

set border 3 lc rgb "#8A9099"
set tics nomirror out scale 0.5 textcolor rgb "#1C1E21"
set xtics offset 0, 0.4
set ytics offset 0.5, 0
unset key
