/* Each card of NEW, held against its baseline in OLD. */
#ifndef VERDICTS_COMPARE_H
#define VERDICTS_COMPARE_H

#include "analysis/verdicts/decision.h"

/* In a trial of drivers, each further one has the next number. */
enum side { SIDE_OLD, SIDE_NEW };

enum { TRIAL_DRIVERS_MOST = 16 };

/*
 * For some runs of a sealed set, each with its side: all of set->runs, or copies. Each card's differences hold every
 * row. decision_free is due, whatever it returns.
 */
int compare_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                  const struct verdict_options *options, struct error *error);

/* The same for one run against one, whatever their sides. */
int compare_judge_pair(struct decision *decision, const struct run_set *set, const struct packed_run *old,
                       const struct packed_run *new, const struct verdict_options *options, struct error *error);

/* Whether they took turns on one card, each under its own driver. */
bool runs_are_of_one_trial(const struct run_set *set, const struct packed_run *runs, size_t count);

/* The same for a set of such runs: each later driver against the first. */
int compare_judge_trial(struct decision *decision, const struct run_set *set, const struct verdict_options *options,
                        struct error *error);

#endif
