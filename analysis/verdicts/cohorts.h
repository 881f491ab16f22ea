/*
 * A cohort is a set of cells that one fault would move together: a class of noise on one link, and within it one kind
 * of memory, one kernel or call, or both. Its median shows a loss that no single noisy cell could.
 */
#ifndef VERDICTS_COHORTS_H
#define VERDICTS_COHORTS_H

#include "analysis/verdicts/decision.h"

/* From the widest. */
enum cohort_sort { COHORT_CLASS, COHORT_KIND, COHORT_WORK, COHORT_KIND_AND_WORK, COHORT_SORT_COUNT };

struct cohort {
    const char *title;
    enum cohort_sort sort;
    enum noise_class noise;
    size_t whole;      /* the cohort of its class and link */
    bool has_siblings; /* another host moves it as it does the others of its sort in that whole */
    uint32_t *cells;
    size_t cell_count;
};

/* A cohort's median loss in levels, over the cells that have one. */
struct cohort_loss {
    float median;
    uint32_t cells;
};

struct cohorts {
    const struct digest *digest;
    struct cohort *items; /* the widest first */
    size_t count;
    /* The caller fills in the losses of one card, in levels, with NAN for none. The functions below use the rest. */
    double *losses;               /* by cell */
    const struct cohort **blamed; /* by cell */
    struct cohort_loss *medians;  /* by cohort */
    double *least_limits;         /* by cohort: the caller may raise them from 0 */
    double *scratch;
    struct names titles;
};

/* Of a sealed digest: those that depend on the host, or all. cohorts_free is due, whatever it returns. */
int cohorts_open(struct cohorts *cohorts, const struct digest *digest, bool all, struct error *error);
void cohorts_free(struct cohorts *cohorts);

/* From the losses to the medians. */
void cohorts_measure(struct cohorts *cohorts);

/* The loss that counts in a median of so many cells. `shrink`, up to 1, is for one that was also taken over cards. */
double cohort_limit(const struct cohort *cohort, size_t cells, enum likeness likeness, double shrink);

/* After cohorts_measure: finds the cohorts that lost too much, among those that depend on the host. */
void cohorts_judge(struct cohorts *cohorts, enum likeness likeness, double threshold);
/* Blames the cohort for its cells that lost at least half of `loss`, unless a wider one is to blame already. */
void cohorts_blame(struct cohorts *cohorts, const struct cohort *cohort, double loss);

/*
 * Holds each of a card's repeats against `usual`, the level of each cell or NAN, for a large loss that comes and goes.
 * The mean of the repeats would thin it out, and their scatter would excuse it.
 */
void find_passing_losses(struct cohorts *cohorts, struct card_verdict *verdict, const double *usual,
                         enum likeness likeness);

/* What to call the trouble of a slow cell. `cohort` may be NULL. */
const char *slow_topic(const struct digest_cell *cell, const struct cohort *cohort);

#endif
