/* The order of a run: rounds of the cells that depend on the host, with the other cases between them. */
#ifndef HARNESS_ROUNDS_SCHEDULE_H
#define HARNESS_ROUNDS_SCHEDULE_H

#include "harness/matrix/selection.h"
#include "harness/rounds/tally.h"

struct step {
    const struct cell *cell;
    struct tally *tally; /* NULL for a case that runs once */
    bool new_worker;
};

struct schedule {
    struct step *steps;
    size_t step_count;
    struct cell *repeated; /* the cells of a round, in its order, */
    struct tally *tallies; /* and one of these for each */
    size_t tally_count;
};

/*
 * With 0 rounds every case runs once, and none has a tally. It points into `cells`. False when out of memory;
 * schedule_free is due anyway.
 */
bool schedule_make(struct schedule *schedule, const struct cell_list *cells, const struct machine *machine,
                   size_t rounds);
void schedule_free(struct schedule *schedule);

#endif
