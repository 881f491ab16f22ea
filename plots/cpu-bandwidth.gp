# The CPU's bandwidth against array size.
if (!exists("figure")) { figure = "cpu-bandwidth" }
load "layout/data.gp"

heading = "CPU bandwidth by array size"
explanation = "Bytes read plus written. Medians with 95% intervals, on logarithmic axes."
x_title = "Size of each array"
y_title = "Bandwidth (GB/s)"
x_is_size = 1
y_is_logarithmic = 1

load "layout/curves.gp"
