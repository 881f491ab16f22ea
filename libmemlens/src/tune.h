/* The search on the GPU. candidates.c decides what is tried, and advice.c what is advised. */
#ifndef LIB_TUNE_H
#define LIB_TUNE_H

#include "libmemlens/src/plan.h"

/* Makes the following steps use a copy of the hot buffer, and returns that copy. Repetition 0 gets the original. */
typedef const void *hot_mover(void *user, size_t repetition);

struct tuning_task {
    const struct memlens_program *program;
    bool every_method; /* otherwise only what a memlens_setting can describe */
    hot_mover *move;   /* optional, and only without every_method */
    struct memlens_candidate *ranking;
    size_t ranking_capacity;
};

/* Fills in a plan whose applier is open for the task's program. Returns a memlens_status; no choice stays in force. */
int tune(const struct tuning_task *task, struct memlens_plan *plan, struct memlens_plan_summary *summary);

/*
 * memlens_tune for advice that another program will follow, whose hot buffer has other pages. Each candidate is timed
 * on one copy after another, so that none wins by the luck of its pages. `move` may be NULL.
 */
int tune_over_copies(const struct memlens_workload *workload, hot_mover *move, struct memlens_tuning *tuning,
                     struct memlens_error *error);

#endif
