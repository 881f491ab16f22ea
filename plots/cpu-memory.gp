# The CPU's bandwidth for each kind of memory and each hint.
if (!exists("figure")) { figure = "cpu-memory" }
load "layout/data.gp"

heading = "CPU bandwidth by kind of memory and hint (GB/s)"
explanation = "Medians" . (phone ? "" : ", ± the farther end of their 95% intervals") . \
    ". Coloured where a hint differs from none by more than noise."
colour_title = "hint / none"
value_words(r) = number(Value[r])
interval_words(r) = sprintf("±%.1f%%", 100 * most(High[r] - Value[r], Value[r] - Low[r]) / Value[r])

load "layout/heat.gp"
