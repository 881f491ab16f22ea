/* The axes that several groups have, beyond those of the harness. */
#ifndef SUITE_COMMON_AXES_H
#define SUITE_COMMON_AXES_H

#include "harness/trial/trial.h"

extern const struct axis axis_threads, axis_cache, axis_l1;

/* Which arrays have the hint. */
extern const struct axis axis_on;

/* The side of L2 that each multiprocessor keeps to. A cell without one leaves that to chance, as kernels do. */
extern const struct axis axis_side;

/* For a benchmark's `shape`, if the cell has a side: whether its memory can have one. Sets the traits that follow. */
bool shape_side(struct cell *cell);

/* For a benchmark's `shape`: whether the cell's route can spell its hint, on those arrays. Adds what the route needs.
 */
bool shape_route(struct cell *cell);

/* How many threads the cell asks for, of the cores that this process has on its node. 0 after ending the case. */
int trial_threads(struct trial *t);

#endif
