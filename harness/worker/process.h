/* The parent's hold on one worker process. */
#ifndef HARNESS_WORKER_PROCESS_H
#define HARNESS_WORKER_PROCESS_H

#include <sys/types.h>

#include "base/support/error.h"

/* Starts as {0}. */
struct worker {
    const char *libraries; /* optional, and kept from one process to the next: a folder that its loader tries first */
    pid_t pid;             /* 0 while none runs */
    int channel;
    int log;               /* its stdout and stderr */
    bool has_no_successor; /* so nothing needs what it holds, and a killed one is not waited for long */
};

/* Executes this program again, under the command in MEMLENS_EMULATOR if that is set. */
int worker_start(struct worker *worker, struct error *error);

/* Forgets what it has printed, so that last words belong to the case that it died in. */
void worker_clear_log(const struct worker *worker);

/* Gives it `patience` seconds to end, then kills it. `fate`, if not NULL, gets how it ended and its last words. */
void worker_stop(struct worker *worker, double patience, struct error *fate);

#endif
