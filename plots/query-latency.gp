# The time of one pointer query.
if (!exists("figure")) { figure = "query-latency" }
load "layout/data.gp"

heading = "The time to ask what a pointer is"
explanation = "One call, by query and kind of memory. Medians with 95% intervals."
x_title = "Time of a call (ns)"

load "layout/bars.gp"
