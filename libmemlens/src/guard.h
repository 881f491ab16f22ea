/* Notices a step that changes its hot buffers, such as a training step, before it has been run thousands of times. */
#ifndef LIB_GUARD_H
#define LIB_GUARD_H

#include "libmemlens/src/applier.h"

/* Starts as {0}. */
struct guard {
    CUdeviceptr on_device;
    uint64_t *sums; /* for each buffer its first checksum, and after those the latest ones */
};

/*
 * Calls the program's reset, and refuses the program if a buffer is then not as it was at the first call. Does nothing
 * for a program that sets `changes_hot`.
 */
bool guard_check(struct guard *guard, struct applier *applier, const struct memlens_setting *setting);
void guard_close(struct guard *guard, struct applier *applier);

#endif
