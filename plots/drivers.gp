# What each driver of a trial changed.
if (!exists("figure")) { figure = "drivers" }
load "layout/data.gp"

heading = "Change against the first driver"
explanation = "The mean over the cells of each plot. A dashed line marks the first driver that shows the change."
y_title = "Change (%)"

load "layout/nights.gp"
