/* Warms a timed step up, and chooses which of its times make a sample. */
#ifndef HARNESS_TIMING_SAMPLER_H
#define HARNESS_TIMING_SAMPLER_H

#include "harness/trial/trial.h"

/* Gives the seconds for one unit of work, such as one pass or one load. False after ending the case. */
typedef bool sample_function(void *context, size_t repetition, double *seconds);

/* Starts as {t, step, context}. */
struct sampler {
    struct trial *t;
    sample_function *step;
    void *context;
    size_t taken;
    double step_seconds; /* how long the last step lasted, with all that it does not time */
    double core_warm_at;
    bool core_is_fast;
};

/* Both are false after ending the case. */
bool sampler_warm_up(struct sampler *sampler);
bool sampler_take(struct sampler *sampler, double *seconds);

/* Known once it is warm. */
size_t sampler_count_in_round(const struct sampler *sampler);

/* A step that gives the median of many steps of `calls`, a sampler. */
sample_function median_of_calls;

#endif
