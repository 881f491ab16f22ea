add_library(memlens_plots STATIC
    report/conformance.c
    report/curves.c
    report/effect.c
    report/figures.c
    report/files.c
    report/fill_hints.c
    report/fill_maps.c
    report/fill_speeds.c
    report/fill_trend.c
    report/findings.c
    report/findings_measured.c
    report/folder.c
    report/gnuplot.c
    report/html.c
    report/page.c
    report/rows.c
    report/sheet.c
    report/study.c
    report/tables.c
    report/verdicts.c
    report/words.c
)
memlens_layer(memlens_plots)
target_link_libraries(memlens_plots PUBLIC memlens_harness)
memlens_embed(memlens_plots embedded_style_sheet ${CMAKE_CURRENT_SOURCE_DIR}/report/style.css)

# Every script goes into the table that report/scripts.h declares.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.gp layout/*.gp)
set(declarations "")
set(entries "")
foreach(script IN LISTS scripts)
    string(MAKE_C_IDENTIFIER embedded_${script} symbol)
    memlens_embed(memlens_plots ${symbol} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    string(APPEND declarations "extern const unsigned char ${symbol}[];\n")
    string(APPEND entries "    {\"${script}\", ${symbol}},\n")
endforeach()
file(CONFIGURE OUTPUT scripts.c CONTENT [[
#include "plots/report/scripts.h"

@declarations@
const struct script embedded_scripts[] = {
@entries@    {0},
};
]])
target_sources(memlens_plots PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scripts.c)
