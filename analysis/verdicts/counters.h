/* What a GPU and its driver report of their own faults. These need no yardstick, so every command judges them alike. */
#ifndef VERDICTS_COUNTERS_H
#define VERDICTS_COUNTERS_H

#include "analysis/verdicts/decision.h"

void judge_counters(struct card_verdict *verdict);

/* Whether another process was on the card, before the run or during it. */
bool run_was_shared(const struct run_set *set, const struct packed_run *run);

/* Whether it hung, or fell off the bus. */
bool run_lost_its_gpu(const struct run_set *set, const struct packed_run *run);

#endif
