/* Whether a card's figures are worse than its yardstick's, beyond the noise of both. */
#ifndef VERDICTS_FIGURES_H
#define VERDICTS_FIGURES_H

#include "analysis/verdicts/yardstick.h"

/* Adds a difference for each figure that both have in one revision. Judge the facts first: they can confirm a loss. */
void judge_figures(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick);

/* Whether judge_figures takes the key. */
bool figures_are_comparable(const struct standing *standing, const struct standing *norm);

/* Makes a loss fail the card under that topic, unless the accept file allows it. */
void fail_figure(struct decision *decision, struct difference *difference, const char *topic);

#endif
