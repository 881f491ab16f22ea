/* The rounds of one cell, and the one outcome that they come to. */
#ifndef HARNESS_ROUNDS_TALLY_H
#define HARNESS_ROUNDS_TALLY_H

#include "harness/trial/outcome.h"

enum { ROUNDS_MOST = SAMPLES_MOST };

/* Starts as {cell}. */
struct tally {
    const struct cell *cell;
    struct outcome *rounds;
    size_t count;
    bool closed;    /* the caller's marks: that it takes no more rounds, */
    bool unsettled; /* and that it needs more than were planned */
};

/* Takes the outcome over and leaves it empty. For up to ROUNDS_MOST. False when out of memory. */
bool tally_add(struct tally *tally, struct outcome *round);

/* Whether its last round failed or had an error. That decides the cell, so no further round is due. */
bool tally_is_decided(const struct tally *tally);

/* Whether it is unsettled, and has room for another round. */
bool tally_wants_round(const struct tally *tally);

/*
 * For one round or more. A row has the flags of all, and one sample for each round that gave a figure. It is skipped
 * unless most did. The caller frees the outcome.
 */
void tally_sum_up(const struct tally *tally, struct outcome *outcome);

void tally_free(struct tally *tally);

#endif
