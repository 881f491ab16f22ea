/* What a card is held against. The commands differ only in this, so none can excuse what another condemns. */
#ifndef VERDICTS_YARDSTICK_H
#define VERDICTS_YARDSTICK_H

#include "analysis/verdicts/decision.h"

struct yardstick {
    const char *name;             /* such as "OLD" or "its like" */
    const struct standing *norms; /* by key. A figure needs no entry */
    double spread[BOUND_COUNT];   /* how far below it a sound card's family may be, in levels, drift aside */
    const char *absence_excuse;   /* why the card may lack a row, or NULL */
    bool strict;                  /* any other answer, and any worse status, fails */
    bool other_model;             /* figures are shown, and do not gate */
    bool keeps_all;               /* list the rows that are as expected too, and not only the figures */
};

/* The spread of a card against itself. */
extern const double one_card[BOUND_COUNT];

/* Sets the spread to that between sound cards of one model, on hosts with one model of CPU or with two. */
void yardstick_allow_other_card(struct yardstick *yardstick, bool other_cpu);

/* The most that a family of such figures may lose, in levels, if the side with fewer has so many rounds. */
double family_limit(const struct row_key *key, const double spread[BOUND_COUNT], unsigned rounds);

/* Whether a gain or a loss, in levels, is more than --threshold. */
bool exceeds_threshold(const struct row_key *key, double gain, double threshold);

#endif
