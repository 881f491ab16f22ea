# Each kernel's bandwidth in device memory.
if (!exists("figure")) { figure = "kernels" }
load "layout/data.gp"

heading = "GPU bandwidth in device memory, by kernel"
explanation = "Bytes read plus written, at each kernel's largest array size. Medians with 95% intervals."
x_title = "Bandwidth (GB/s)"

load "layout/bars.gp"
