/* What the parts of a search share: its state, its time, and the timing of a choice. */
#ifndef LIB_TUNER_H
#define LIB_TUNER_H

#include "libmemlens/src/advice.h"
#include "libmemlens/src/steps.h"
#include "libmemlens/src/tune.h"

/* By which share of the search's time each part must end. A part that ends early leaves its time to the next. */
#define ORDERING_ENDS 0.2
#define RACE_ENDS 0.45
#define CONFIRMATION_ENDS 0.75
#define WATCHING_ENDS 0.85

/* Functions that take it return false after noting the cause in the tools; see applier_failure. */
struct tuner {
    const struct tuning_task *task;
    struct applier *applier;
    struct steps steps;
    struct search_space space;
    struct choice baseline;
    struct evidence evidence;
    double started, seconds; /* on the host's clock */
    double spent;            /* by that clock, on so many `timings` from an empty L2 */
    size_t timings;
    double graph_seconds; /* to give the graph node windows and take them away again */
    int last_index;
    struct candidate candidates[CANDIDATES_MOST];
};

/* What a timing from an empty L2 costs. Before the first, it is reckoned from the pace. */
double tuner_timing_seconds(const struct tuner *tuner);

/* Until that share of the search's time has passed. */
double tuner_seconds_left(const struct tuner *tuner, double share);
double tuner_timings_left(const struct tuner *tuner, double share);

/* Gives the choice a new index, which tells a step that captures its own graph to capture it again. */
struct choice tuner_renumber(struct tuner *tuner, struct choice choice);

/* Puts the choice in force and times it. The second starts from an empty L2, so that it inherits no lines. */
bool tuner_time(struct tuner *tuner, struct choice choice, size_t repetition, double sample_seconds,
                struct timing *timing);
bool tuner_time_afresh(struct tuner *tuner, const struct choice *choice, size_t repetition, struct timing *timing);

/* worth.c: orders the buffers. `best` gets the place of the one for a window: a large one that saves most. */
bool order_by_worth(struct tuner *tuner, size_t *best);

/* confirm.c: the first adds to the evidence, and sets the steps' speed-ups if the winner is worth applying. */
bool confirm(struct tuner *tuner, const struct choice *winner, double *step_speedups);
bool measure_copy_speed(struct tuner *tuner, const struct choice *choice, double *speed);
bool watch_fading(struct tuner *tuner, const struct choice *choice, double *renew_seconds);

#endif
