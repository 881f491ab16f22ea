/* The yardstick that like cards make for one another. */
#ifndef VERDICTS_BEST_OF_H
#define VERDICTS_BEST_OF_H

#include "analysis/verdicts/facts.h"

/*
 * Fills in a norm for each key that half of the cards have, and two at least: the best figure, leaving out the luckiest
 * tenth; the best status; and the answer of most. An observation on which no answer has a majority is a doubt.
 */
void find_best_of(struct card_verdict *const *cards, size_t count, struct standing *norms);

/* The best answer among the cards, or for a site's setting the best that half of them reach. "" if none has one. */
const char *best_fact_of(struct card_verdict *const *cards, size_t count, const struct fact_rule *rule);

#endif
