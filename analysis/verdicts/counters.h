/* What a GPU counts of its own faults. These need no yardstick, so every command judges them alike. */
#ifndef VERDICTS_COUNTERS_H
#define VERDICTS_COUNTERS_H

#include "analysis/verdicts/decision.h"

void judge_counters(struct card_verdict *verdict);

#endif
