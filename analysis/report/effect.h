/* Whether a difference within one run is more than noise. Findings, tables and heat maps all go by this. */
#ifndef REPORT_EFFECT_H
#define REPORT_EFFECT_H

#include "analysis/report/results.h"

enum effect { EFFECT_UNCLEAR, EFFECT_GAIN, EFFECT_LOSS };

/* What a speed-up must clear: the default threshold, or what the run's control "gained" or "lost" against itself. */
double speedup_margin(struct results figures, double default_set_aside);

/* Clear only if the whole interval lies beyond the margin. */
enum effect speedup_effect(const struct result *speedup, double margin);

/* Two bandwidths that were not timed as a pair, so that the drift of what bounds them counts too. */
enum effect bandwidth_effect(const struct result *result, const struct result *control);

/* The ratio of such a bandwidth to its control if that is clear. Otherwise, or for a NULL control, 1. */
double bandwidth_shade(const struct result *result, const struct result *control);

#endif
