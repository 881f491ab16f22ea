# Three or more runs, each against the first.
if (!exists("figure")) { figure = "trend" }
load "layout/data.gp"

heading = "Change since the first run"
explanation = "Geometric mean over each group's cells. Bars span the middle 80% of the cells."
x_title = "Run"
y_title = "Change (%)"
x_step_least = 1
guide_at = 0
array y_include[2] = [-2, 2]

load "layout/curves.gp"
