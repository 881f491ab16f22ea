/* The figures that moved in a series. */
#ifndef VERDICTS_SERIES_FIGURES_H
#define VERDICTS_SERIES_FIGURES_H

#include "analysis/verdicts/moves.h"

/* False when out of memory. */
bool series_find_figures(struct series *series, double threshold);

/*
 * A cell's level on each night; NAN where it has none that can be trusted. A new revision goes on from where the old
 * one ended. `scratch` has room for a number a night.
 */
void series_levels(const struct series *series, size_t key, double *levels, double *scratch);

#endif
