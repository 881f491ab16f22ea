/* The doubts that leave a card without a verdict though no row of it is worse. */
#ifndef VERDICTS_TRUST_H
#define VERDICTS_TRUST_H

#include "analysis/verdicts/yardstick.h"

/* For each run of `card` that is unreadable, cut or unfinished. `whose` starts the topic, as in "OLD: ". */
void doubt_partial_runs(struct card_verdict *verdict, const struct card *card, const char *whose);

/*
 * Counts the rows that the verdict rests on, and doubts each group and each bound that was measured and not judged.
 * It reads the differences that judge_answers and judge_figures have added.
 */
void doubt_coverage(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick);

#endif
