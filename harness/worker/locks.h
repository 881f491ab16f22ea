/* File locks that keep runs on one node from timing the same hardware at once. They live in MEMLENS_LOCK_DIR or /tmp.
 */
#ifndef HARNESS_WORKER_LOCKS_H
#define HARNESS_WORKER_LOCKS_H

#include "harness/machine/machine.h"
#include "harness/matrix/cell.h"

struct lock {
    int descriptor;
    int held; /* LOCK_SH, LOCK_EX or 0 */
    bool opened, announced;
};

/* Starts as {notify}. */
struct locks {
    void (*notify)(const char *message); /* of a wait, or of a lock that cannot be had */
    struct lock gpu, host, fabric;
};

/* Both wait, and return false if a signal ends the wait. The GPU is kept until locks_release. */
bool locks_take_gpu(struct locks *locks, const struct gpu *gpu);
bool locks_prepare_for(struct locks *locks, const struct cell *cell);

void locks_release(struct locks *locks);

#endif
