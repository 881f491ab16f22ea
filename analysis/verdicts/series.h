/* One machine's runs in order, each called a night: its verdict, and when each change began. */
#ifndef VERDICTS_SERIES_H
#define VERDICTS_SERIES_H

#include "analysis/verdicts/series_figures.h"

/* The runs are whole or unfinished ones of a sealed set, which must outlive it. series_free is due. */
int series_follow(struct series *series, const struct run_set *set, const struct packed_run *const *runs, size_t count,
                  const struct verdict_options *options, struct error *error);
void series_free(struct series *series);

#endif
