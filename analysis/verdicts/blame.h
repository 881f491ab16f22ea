/* Whose fault each finding is, and what to do with each card. */
#ifndef VERDICTS_BLAME_H
#define VERDICTS_BLAME_H

#include "analysis/verdicts/decision.h"

/*
 * For like cards that all got the same new software: it is to blame for what most of them show, unless a card has worse
 * hardware. What a card lost beyond the others stays its own.
 */
void blame_new_software(struct card_verdict *const *cards, size_t count);

/* For like cards with nothing to say what changed: the software is to blame for what all show, on several nodes. */
void blame_common_software(struct card_verdict *const *cards, size_t count);

/* How many hosts the cards are on. */
size_t count_hosts(struct card_verdict *const *cards, size_t count);

/*
 * For each key, the number at `place` among those that the cards' differences give, counted as a share from the least;
 * NAN where none gives one. It is to be freed, and NULL when out of memory.
 */
float *typical_over_cards(struct card_verdict *const *cards, size_t count, double place,
                          float (*number_of)(const struct difference *difference));

/*
 * For a driver that took turns with its baseline on one card, which leaves nothing else to blame. Trouble with the
 * card itself makes doubts instead. What the driver mends gets a topic.
 */
void blame_tried_driver(struct card_verdict *card);

#endif
