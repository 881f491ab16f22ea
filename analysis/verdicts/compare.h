/* Each card of NEW, held against its baseline in OLD. */
#ifndef VERDICTS_COMPARE_H
#define VERDICTS_COMPARE_H

#include "analysis/verdicts/decision.h"

enum side { SIDE_OLD, SIDE_NEW };

/*
 * For some runs of a sealed set, each with its side: all of set->runs, or copies. Each card's differences hold every
 * row. decision_free is due, whatever it returns.
 */
int compare_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                  const struct verdict_options *options, struct error *error);

/* The same for one run against one, whatever their sides. */
int compare_judge_pair(struct decision *decision, const struct run_set *set, const struct packed_run *old,
                       const struct packed_run *new, const struct verdict_options *options, struct error *error);

#endif
