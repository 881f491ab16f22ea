/* The parent's side: describes the machine and runs cells in workers, so that a crash or hang costs one case. */
#ifndef HARNESS_WORKER_RUNNER_H
#define HARNESS_WORKER_RUNNER_H

#include "harness/machine/gpu.h"
#include "harness/trial/executor.h"
#include "harness/worker/locks.h"
#include "harness/worker/process.h"

/* Zeroed, then the members up to `locks.patience` are set, and perhaps `worker.libraries`. Must not move afterwards. */
struct runner {
    double timeout; /* seconds for one case */
    bool in_process;
    bool gives_up_on_hang; /* the timeout holds for starting CUDA too, and a GPU that exceeds it gets no more cases */
    struct executor_setup setup;
    struct locks locks;

    struct worker worker;
    bool worker_is_set_up;
    bool worker_used_other_gpu;
    unsigned long long worker_peers; /* a bit for each device step that it has opened for peer access */
    struct worker watcher;           /* holds NVML open for the whole run, and never starts CUDA */
    double watched_since;
    struct executor executor; /* for in_process */
};

/* Fills in setup.machine, after waiting for the GPU's lock if `lock_gpu`. -1 with stop_signal set if interrupted. */
int runner_describe(struct runner *runner, struct gpu_choice choice, bool lock_gpu, struct error *error);

/* Gives an outcome, which the caller frees, whatever the case does. False after a signal, or a wait in vain. */
bool runner_execute(struct runner *runner, const struct cell *cell, struct outcome *outcome);

/* Ends the worker if it has run a case, and waits until it is gone. So no two ever have a context at once. */
void runner_renew_worker(struct runner *runner);

/* Does the same, and lets the node's other runs work until that time on clock_seconds, or until a signal. */
void runner_rest_until(struct runner *runner, double time);

/* For runners that take turns on one GPU: ends this one's worker, and gives its locks to the next. */
void runner_hand_over(struct runner *runner, struct runner *next);

/* Reads the GPU's counters again. */
struct run_ending runner_end_run(struct runner *runner);

void runner_close(struct runner *runner);

#endif
