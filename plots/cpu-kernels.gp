# Each kernel's bandwidth on the CPU.
if (!exists("figure")) { figure = "cpu-kernels" }
load "layout/data.gp"

heading = "CPU bandwidth by kernel"
explanation = "Bytes read plus written, in pageable memory unless another kind is named. Medians with 95% intervals."
x_title = "Bandwidth (GB/s)"

load "layout/bars.gp"
