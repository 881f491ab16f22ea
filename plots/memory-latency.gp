# Latency for each kind of memory.
if (!exists("figure")) { figure = "memory-latency" }
load "layout/data.gp"

heading = "GPU load latency by kind of memory"
explanation = "One dependent load. Medians with 95% intervals."
x_title = "Latency (ns)"

load "layout/bars.gp"
