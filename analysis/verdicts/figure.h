/* A measured figure with its uncertainty. docs/noise.md states the method. */
#ifndef VERDICTS_FIGURE_H
#define VERDICTS_FIGURE_H

#include "base/table/row.h"

/* How a metric's values become levels, on which noise adds and more is always better. */
struct scale {
    bool in_points; /* a share is its own level; any other value has its logarithm */
    bool lower_is_better;
};

double level_of(struct scale scale, double value);
double value_at(struct scale scale, double level);

/* A gain in levels as the change of the value that people read: 0.05 is 5%, or 5 points. */
double change_of(struct scale scale, double gain);
/* "%" or " points", after a change in hundredths. */
const char *change_unit(struct scale scale);
/* A gain in levels as the share that was lost, which --threshold and accept files speak of. */
double loss_of(struct scale scale, double gain);

/*
 * A neighbour on the host only ever slows a round, so the better rounds say what the machine can do. In rounds, the
 * level is the second best of five, since one may be lucky, and its interval reaches from there to the best.
 */
struct figure {
    float least, level, best; /* the level and the ends of its interval; NAN if there is no figure */
    float scatter;            /* the mean way from the best round to the others; without rounds, half the interval */
    unsigned rounds;          /* in how many processes it was measured */
};

extern const struct figure no_figure;

struct figure figure_of_row(const struct row *row, struct scale scale, enum bound bound);

/* The place of the best among `count` in order from the best, leaving out the luckiest tenth. */
size_t best_sure_one(size_t count);

/* The number at that place in order from the best. Sorts them. */
double nth_best(double *levels, size_t count, size_t place);

#endif
