# Bandwidth against array size, when each multiprocessor keeps to one side of L2.
if (!exists("figure")) { figure = "sides-bandwidth" }
load "layout/data.gp"

heading = "Bandwidth when each multiprocessor keeps to one side of L2"
explanation = "Bytes read plus written in device memory. Medians with 95% intervals."
x_title = "Size of each array"
y_title = "Bandwidth (GB/s)"
x_is_size = 1
array y_include[2] = [0, 0]

load "layout/curves.gp"
