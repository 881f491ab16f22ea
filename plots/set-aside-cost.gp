# What each set-aside does to kernels that use no hint.
if (!exists("figure")) { figure = "set-aside-cost" }
load "layout/data.gp"

heading = "What the L2 set-aside costs kernels that use no hint"
explanation = "Device memory. Medians with 95% intervals."
x_title = "Set-aside (MiB)"
y_title = "Bandwidth (GB/s)"
x_unit = MiB
array y_include[2] = [0, 0]

load "layout/curves.gp"
