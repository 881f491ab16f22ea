/*
 * Figures of two drivers that took turns on one card. What moves the host moves both rounds of a pair, so pairs show
 * far smaller changes than two runs do. docs/trials.md states the rule.
 */
#ifndef VERDICTS_PAIRS_H
#define VERDICTS_PAIRS_H

#include "analysis/verdicts/yardstick.h"

/*
 * In place of judge_figures, which it builds on. A gain is held to the same rule as a loss, and gets a topic if it
 * passes. A figure that more rounds might settle is marked so.
 */
void judge_paired_figures(struct card_verdict *verdict, const struct standing *standings,
                          const struct yardstick *yardstick);

#endif
