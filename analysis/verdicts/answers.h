/* Whether a card's statuses and observations are worse than its yardstick's. */
#ifndef VERDICTS_ANSWERS_H
#define VERDICTS_ANSWERS_H

#include "analysis/verdicts/yardstick.h"

/*
 * Adds a difference for each row that is no fact and not left to judge_figures. A failure, an error and an impossible
 * figure count whatever the yardstick has, and with none.
 */
void judge_answers(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick);

#endif
