/* Turns the tuner's measurements into advice. Nothing here touches the GPU. */
#ifndef LIB_ADVICE_H
#define LIB_ADVICE_H

#include "libmemlens/src/candidates.h"
#include "libmemlens/src/statistics.h"

enum { CONFIRMATION_ROUNDS = 15 };

/* A round of the confirmation times the baseline twice, so that identical settings show what chance can do. */
enum { ARM_BASELINE, ARM_WINNER, ARM_TWIN, ARMS };

struct confirmation {
    struct summary speedup;
    double scatter; /* in four rounds of five, the baseline and its twin were within this share of each other */
};

/* Of 2 rounds or more. */
struct confirmation confirmation_of(double seconds[CONFIRMATION_ROUNDS][ARMS], size_t rounds);

/* Whether a speed-up is large and sure enough to act on. */
bool worth_applying(const struct confirmation *confirmation);

/*
 * The best time between two renewals that take `cost` seconds each, from the time of a step after `watched` seconds
 * and after a renewal. 0 if those tie, or differ no more than their samples do.
 */
double renewal_interval(struct summary faded, struct summary renewed, double watched, double cost);

/*
 * Whether a method made lines persist. The arguments are the shares of a buffer that outlast other traffic with the
 * method and without it, or NAN where that is unknown.
 */
enum memlens_access made_lines_persist(double with, double without);

struct evidence {
    struct confirmation confirmation;
    double resident;                   /* the hot set's share in L2 after an untouched step, or NAN */
    enum memlens_access window, marks; /* whether each made lines persist; unknown if it was not tried */
    double host_share;                 /* of the steps' time, during which the host was still inside them */
    bool slows_a_step;                 /* something was faster on the whole, but not for each of several steps */
    bool out_of_time;                  /* a candidate was never timed, or the winner not confirmed */
};

/* Sets the advice and the reason. */
void advise(const struct search_space *space, const struct evidence *evidence, struct memlens_tuning *tuning);

#endif
