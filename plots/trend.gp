# The cells of a series that moved.
if (!exists("figure")) { figure = "trend" }
load "layout/data.gp"

heading = "Change since the first run"
explanation = "The median over the cells of each plot. A dashed line marks where a lasting change began."
y_title = "Change (%)"

load "layout/nights.gp"
