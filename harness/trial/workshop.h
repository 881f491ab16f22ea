/* What the cases that run in one process share, and the running of each. */
#ifndef HARNESS_TRIAL_WORKSHOP_H
#define HARNESS_TRIAL_WORKSHOP_H

#include "harness/memory/stock.h"
#include "harness/trial/outcome.h"

struct gpu_station;

/* Plain data, which the parent sends to each worker. */
struct workshop_setup {
    struct machine machine;
    bool wants_benchmark_json;
};

/* Must not move once it is open. */
struct workshop {
    struct workshop_setup setup;
    struct topology *topology;
    struct stock stock;
    struct gpu_station *station; /* opened by the first case that needs the GPU */
    bool used;                   /* a case has run, so the process is no longer fresh */
};

int workshop_open(struct workshop *workshop, const struct workshop_setup *setup, struct error *error);
void workshop_close(struct workshop *workshop);

/* For a cell whose needs the machine meets. The caller frees the outcome. */
void workshop_run(struct workshop *workshop, const struct cell *cell, struct outcome *outcome);

#endif
