# An upgrade, cell by cell.
if (!exists("figure")) { figure = "changes" }
load "layout/data.gp"

heading = "New ÷ old, for each measured cell"
explanation = "A dot is a cell, and the grey band is how far one may move by noise. Each row has a scale of its own."

load "layout/strips.gp"
