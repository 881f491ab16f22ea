/* Threads, each bound to a core, that start one piece of work together. */
#ifndef HARNESS_TIMING_TEAM_H
#define HARNESS_TIMING_TEAM_H

#include "harness/trial/trial.h"

typedef void team_work(void *context, int member, int members);

/*
 * On the cores beside the cell's NUMA node. The caller is the first member, and a team of one stays on its core.
 * `seconds`, if not NULL, gets the time from the first member's start to the last one's end. False after ending the
 * case.
 */
bool team_execute(struct trial *t, int members, team_work *work, void *context, double *seconds);

#endif
