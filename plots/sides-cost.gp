# What each set-aside does to kernels that keep to one side of L2.
if (!exists("figure")) { figure = "sides-cost" }
load "layout/data.gp"

heading = "What the L2 set-aside costs, by side"
explanation = "Kernels with no hint, in device memory. Medians with 95% intervals."
x_title = "Set-aside (MiB)"
y_title = "Bandwidth (GB/s)"
x_unit = MiB
array y_include[2] = [0, 0]

load "layout/curves.gp"
