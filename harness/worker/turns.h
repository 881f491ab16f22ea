/* File locks that keep runs on one node from timing the same hardware at once. They live in MEMLENS_LOCK_DIR or /tmp.
 */
#ifndef HARNESS_WORKER_TURNS_H
#define HARNESS_WORKER_TURNS_H

#include "harness/matrix/cell.h"

struct turn {
    int descriptor;
    int held; /* LOCK_SH, LOCK_EX or 0 */
    bool opened, announced;
};

/* Starts as {notify}. */
struct turns {
    void (*notify)(const char *message); /* of a wait, or of a lock that cannot be had */
    struct turn gpu, host, fabric;
};

/* Both wait, and return false if a signal ends the wait. The GPU is kept until turns_release. */
bool turns_take_gpu(struct turns *turns, const struct gpu *gpu);
bool turns_prepare_for(struct turns *turns, const struct cell *cell);

void turns_release(struct turns *turns);

#endif
