/* Draws figures with the gnuplot that PATH has, in a temporary folder and without a shell. */
#ifndef REPORT_GNUPLOT_H
#define REPORT_GNUPLOT_H

#include "analysis/report/figures.h"

#define NO_GNUPLOT_ADVICE                                                                                              \
    "The figures need gnuplot: install it (gnuplot-nox on Debian and Ubuntu) and run memlens report again."

/* Gives each figure its SVG or its failure. False, with neither, if there is no gnuplot. */
bool gnuplot_draw(struct figures *figures);

#endif
