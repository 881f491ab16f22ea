/* The centre of paired differences, after Hodges and Lehmann, and its interval by Wilcoxon's signed ranks. */
#ifndef VERDICTS_SIGNED_RANKS_H
#define VERDICTS_SIGNED_RANKS_H

#include "libmemlens/src/statistics.h"

/*
 * For 1 to SAMPLES_MOST differences. If they lie evenly about their true centre, whatever their spread, it is beyond
 * each end with a chance of at most `risk`. The ends are infinite where there are too few for that.
 */
struct summary summarise_by_ranks(const double *differences, size_t count, double risk);

#endif
