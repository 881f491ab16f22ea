/* The report: one HTML page that needs no other file, no network and no script. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "analysis/report/figures.h"

void write_page(struct text *out, struct report *report, const struct figures *wide, const struct figures *narrow,
                bool has_gnuplot);

#endif
