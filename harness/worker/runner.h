/* The parent's side: describes the machine and runs cells in workers, so that a crash or hang costs one case. */
#ifndef HARNESS_WORKER_RUNNER_H
#define HARNESS_WORKER_RUNNER_H

#include "harness/machine/gpu.h"
#include "harness/trial/executor.h"
#include "harness/worker/locks.h"
#include "harness/worker/process.h"

/* Zeroed, then the members up to `locks.notify` are set. Must not move afterwards. */
struct runner {
    double timeout; /* seconds for one case */
    bool in_process;
    struct executor_setup setup;
    struct locks locks;

    struct worker worker;
    bool worker_is_set_up;
    bool worker_used_other_gpu, worker_has_peers;
    struct executor executor; /* for in_process */
};

/* Fills in setup.machine, after waiting for the GPU's lock if `lock_gpu`. -1 with stop_signal set if interrupted. */
int runner_describe(struct runner *runner, struct gpu_choice choice, bool lock_gpu, struct error *error);

/* Gives an outcome, which the caller frees, whatever the case does. False if a signal came first. */
bool runner_execute(struct runner *runner, const struct cell *cell, struct outcome *outcome);

/* Ends the worker if it has run a case, and waits until it is gone. So no two ever have a context at once. */
void runner_renew_worker(struct runner *runner);

/* How far the GPU's counts of faults have risen since it was described. */
void runner_count_new_faults(struct runner *runner, struct fault_counts *changes);

void runner_close(struct runner *runner);

#endif
