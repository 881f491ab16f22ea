/* Runs the caller's steps, to time them or to see what they leave in L2. */
#ifndef LIB_STEPS_H
#define LIB_STEPS_H

#include "libmemlens/src/applier.h"
#include "libmemlens/src/probe.h"

/* Large: allocate it. Its functions return false after noting the cause in the tools; see applier_failure. */
struct steps {
    struct applier *applier;
    struct probe probe;
};

bool steps_run(struct steps *steps, const struct memlens_setting *setting, int count);

/* The mean of `count` steps. They run back to back, as users run them, unless the program has a reset between them. */
bool steps_time(struct steps *steps, const struct memlens_setting *setting, int count, double *seconds);

/* Starts with an empty L2, and runs whatever leaves it in the state that is to be read. */
typedef bool l2_filler(struct steps *steps, const void *context);

/* The share of some buffers in L2 after `fill`. NAN if it is unclear, whose cause is then left in the tools. */
bool steps_read_residency(struct steps *steps, const struct shape *buffers, size_t count, l2_filler *fill,
                          const void *context, struct memlens_share *share);

#endif
