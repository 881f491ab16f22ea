/* What the rest of the library needs to know about applied plans. */
#ifndef LIB_PLAN_H
#define LIB_PLAN_H

#include "libmemlens/src/applier.h"

struct memlens_plan {
    struct applier applier; /* its tools are open only while the plan is applied */
    struct choice choice;
    double step_speedups[MEMLENS_STEPS_MOST];
    CUcontext context;
    struct memlens_plan *next_applied;
};

/* NULL if there is none. */
struct memlens_plan *plan_applied_in(CUcontext context);

#endif
