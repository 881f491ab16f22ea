/* File locks that keep runs on one node from timing the same hardware at once. They are in MEMLENS_LOCK_DIR or /tmp. */
#ifndef HARNESS_WORKER_LOCKS_H
#define HARNESS_WORKER_LOCKS_H

#include "harness/machine/machine.h"
#include "harness/matrix/cell.h"

struct lock {
    int descriptor; /* -1, once opened, if the lock cannot be used */
    int held;       /* LOCK_SH, LOCK_EX or 0 */
    bool opened, announced;
};

/* Starts as {notify, patience}. */
struct locks {
    void (*notify)(const char *message); /* of a wait, or of a lock that cannot be had */
    double patience;                     /* seconds to wait for a holder that makes no progress */
    bool gave_up;                        /* on such a holder */
    struct lock gpu, host, fabric;
};

/*
 * Both wait, and return false if a signal ends the wait or they give up. The GPU is kept until locks_release.
 * locks_prepare_for also shows those who wait for this run that it makes progress, so call it before every case.
 */
bool locks_take_gpu(struct locks *locks, const struct gpu *gpu);
bool locks_prepare_for(struct locks *locks, const struct cell *cell);

/* Gives up all but the GPU's, until the next case. */
void locks_stand_aside(struct locks *locks);

/* Whether the run is going on without a lock that it should hold now. */
bool locks_are_missing(const struct locks *locks);

void locks_release(struct locks *locks);

#endif
