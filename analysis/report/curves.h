/*
 * Lines over a swept axis. One run has a panel for each facet and a colour for each line. Several have a panel for
 * each line and a colour for each run, so that like lies over like.
 */
#ifndef REPORT_CURVES_H
#define REPORT_CURVES_H

#include "analysis/report/figure_data.h"

enum { CURVE_STYLES = 7 };

struct curve {
    const char *facet, *name; /* together they identify it across runs */
    size_t style;             /* the one it should have in every figure, if that is free; or 0 */
    struct results points;
};

/* Starts as {data, x_of}. x_of gives NAN for a result that has no place on the axis. */
struct curves {
    struct figure_data *data;
    double (*x_of)(const struct result *result);
    struct names panels, keys;
    size_t key_styles[CURVE_STYLES], left_out;
};

void curves_add(struct curves *curves, const struct subject *subject, struct curve curve);

/* Adds the key, and frees what `curves` holds. */
void curves_finish(struct curves *curves);

double x_of_size(const struct result *result);
double x_of_set_aside(const struct result *result);

#endif
