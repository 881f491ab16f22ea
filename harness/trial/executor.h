/* What the cases that run in one process share, and the running of each. */
#ifndef HARNESS_TRIAL_EXECUTOR_H
#define HARNESS_TRIAL_EXECUTOR_H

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
    struct buffer_cache cache;
    struct gpu_session *session;                   /* opened by the first case that needs the GPU */
    void (*publish)(const struct outcome *so_far); /* if set, gets a failure at once, before anything can crash */
    bool used;                                     /* a case has run, so the process is no longer fresh */
    bool warm;                                     /* a case has been timed */
};

int executor_open(struct executor *executor, const struct executor_setup *setup, struct error *error);
void executor_close(struct executor *executor);

/* For a cell whose needs the machine meets. The caller frees the outcome. */
void executor_execute(struct executor *executor, const struct cell *cell, struct outcome *outcome);

#endif
