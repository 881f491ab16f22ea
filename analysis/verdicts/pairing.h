/* Which card of OLD each card of NEW is held against. */
#ifndef VERDICTS_PAIRING_H
#define VERDICTS_PAIRING_H

#include "analysis/verdicts/decision.h"

/* Adds the cards of NEW to an open decision, each with its baseline, and after them those of OLD that are missed. */
int pair_cards(struct decision *decision, struct error *error);

#endif
