# Latency against buffer size.
if (!exists("figure")) { figure = "latency" }
load "layout/data.gp"

heading = "GPU load latency by buffer size"
explanation = "One dependent load. Medians with 95% intervals."
x_title = "Buffer size"
y_title = "Latency (ns)"
x_is_size = 1
array y_include[2] = [0, 0]

load "layout/curves.gp"
