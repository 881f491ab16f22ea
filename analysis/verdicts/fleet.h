/* Each card, held against the best of its like, and against physics and its model's reference run. */
#ifndef VERDICTS_FLEET_H
#define VERDICTS_FLEET_H

#include "analysis/verdicts/decision.h"

/* With fewer like cards there is no majority for an observation, and so no verdict. */
enum { FLEET_GROUP_LEAST = 3 };

/*
 * For all runs of a sealed set. Cards are alike if they have one GPU model, architecture, CPU, driver and toolkit. A
 * card's differences hold the rows that are not as expected; its `medians` sum up all its figures.
 * decision_free is due, whatever it returns.
 */
int fleet_judge(struct decision *decision, const struct run_set *set, const struct verdict_options *options,
                struct error *error);

#endif
