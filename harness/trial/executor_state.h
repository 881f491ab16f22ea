/* What the cases that run in one process share. */
#ifndef HARNESS_TRIAL_EXECUTOR_STATE_H
#define HARNESS_TRIAL_EXECUTOR_STATE_H

#include "harness/machine/fast_core.h"
#include "harness/memory/buffer_cache.h"
#include "harness/trial/outcome.h"

struct gpu_session;

/* Plain data, which the parent sends to each worker. */
struct executor_setup {
    struct machine machine;
    bool wants_benchmark_json;
};

/* Must not move once it is open. */
struct executor {
    struct executor_setup setup;
    struct topology *topology;
    struct core_paces paces;
    struct buffer_cache cache;
    struct gpu_session *session;                   /* opened by the first case that needs the GPU */
    void (*publish)(const struct outcome *so_far); /* if set, gets a failure at once, before anything can crash */
    bool used;                                     /* a case has run, so the process is no longer fresh */
    bool warm;                                     /* a case has been timed */
};

#endif
