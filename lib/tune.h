/* memlens_tune for advice that another program will follow, whose hot buffer has other pages. */
#ifndef LIB_TUNE_H
#define LIB_TUNE_H

#include "memlens.h"

/* Makes the steps that follow use a copy of the hot buffer, and returns it. That of repetition 0 is the workload's
 * `hot`. */
typedef const void *hot_mover(void *user, size_t repetition);

/* Each candidate is timed on one copy after another, so that none wins by the luck of its pages. `move` may be NULL. */
int tune_over_copies(const struct memlens_workload *workload, hot_mover *move, struct memlens_tuning *tuning,
                     struct memlens_error *error);

#endif
