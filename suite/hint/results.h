/* How the output of hinted kernels is judged. */
#ifndef SUITE_HINT_RESULTS_H
#define SUITE_HINT_RESULTS_H

#include "harness/trial/trial.h"
#include "kernels/checks/hinted.h"

/* States that out[i] = pattern(seed, i) + i. */
void expect_hinted_output(struct trial *t, const char *what, const uint32_t *out, size_t count, uint32_t seed);

/* States that a copy of the job's bytes holds its pattern. A span that was discarded and left so is not looked at. */
void expect_span_output(struct trial *t, const char *what, const unsigned char *bytes, const struct span_job *job,
                        bool discarded);

#endif
