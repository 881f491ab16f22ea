add_library(memlens_report STATIC
    answer.c
    cells.c
    conformance.c
    curves.c
    effect.c
    figure_data.c
    figures.c
    files.c
    fill_allocation.c
    fill_cards.c
    fill_drivers.c
    fill_effects.c
    fill_hints.c
    fill_maps.c
    fill_sides.c
    fill_speeds.c
    fill_strips.c
    fill_transfers.c
    fill_trend.c
    fill_verdict.c
    findings.c
    findings_allocation.c
    findings_hints.c
    findings_speeds.c
    folder.c
    gnuplot.c
    grid.c
    history.c
    input.c
    labels.c
    listings.c
    matrix.c
    media.c
    overview.c
    page.c
    question.c
    report.c
    results.c
    show_matrix.c
    tables.c
    words.c
)
memlens_layer(memlens_report)
target_link_libraries(memlens_report PUBLIC memlens_verdicts)

# Every script goes into the table that analysis/report/scripts.h declares.
set(plots ${PROJECT_SOURCE_DIR}/plots)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${plots} ${plots}/*.gp ${plots}/layout/*.gp)
set(declarations "")
set(entries "")
foreach(script IN LISTS scripts)
    string(MAKE_C_IDENTIFIER embedded_${script} symbol)
    memlens_embed(memlens_report ${symbol} ${plots}/${script})
    string(APPEND declarations "extern const unsigned char ${symbol}[];\n")
    string(APPEND entries "    {\"${script}\", ${symbol}},\n")
endforeach()
file(CONFIGURE OUTPUT scripts.c CONTENT [[
#include "analysis/report/scripts.h"

@declarations@
const struct script embedded_scripts[] = {
@entries@    {0},
};
]])
target_sources(memlens_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scripts.c)
