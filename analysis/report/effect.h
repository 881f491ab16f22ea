/* Whether a difference within one run is more than noise. Findings and the colours of heat maps both go by this. */
#ifndef REPORT_EFFECT_H
#define REPORT_EFFECT_H

#include "analysis/report/rows.h"

enum effect { EFFECT_UNCLEAR, EFFECT_GAIN, EFFECT_LOSS };

/* What a speed-up must clear: the default threshold, or what the run's control "gained" or "lost" against itself. */
double speedup_margin(struct report *report, const struct run *run);

/* Clear only if the whole interval lies beyond the margin. */
enum effect speedup_effect(const struct row *row, double margin);

/* Two bandwidths that were not timed as a pair, so that the noise of their class of cell counts too. */
enum effect bandwidth_effect(const struct row *row, const struct row *control);

/* What colours such a bandwidth in a heat map: its ratio to the control if that is clear, or 1. The control may be
 * NULL. */
double bandwidth_shade(const struct row *row, const struct row *control);

/* Undisturbed, and with a full interval. */
bool row_is_sound(const struct row *row);

/* Those of rows_measured that are sound. */
struct rows rows_sound(struct report *report, const struct run *run, const char *metric, const char *query);

#endif
