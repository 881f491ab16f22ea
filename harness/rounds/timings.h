/* Google Benchmark's JSON for a cell that was measured in rounds. */
#ifndef HARNESS_ROUNDS_TIMINGS_H
#define HARNESS_ROUNDS_TIMINGS_H

#include "base/support/text.h"

/*
 * Takes the entries of 1 to SAMPLES_MOST rounds, each separated by commas. Appends one repetition for each round, with
 * the round's median, and then the aggregates over those. So compare.py tests the same samples as the CSV has.
 */
void timings_of_rounds(const char *const *rounds, size_t count, struct text *out);

#endif
