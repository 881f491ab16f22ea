/* A digest's runs by card, with one card's repeats pooled. A machine without a GPU counts as a card. */
#ifndef VERDICTS_CARDS_H
#define VERDICTS_CARDS_H

#include "analysis/verdicts/digest.h"
#include "analysis/verdicts/inference.h"

/* The runs of one side that share a GPU, a driver and a toolkit. */
struct card {
    const struct origin *origin; /* of its first run */
    const struct digest_run *runs;
    size_t run_count;
    int side;
};

/* Sorts a sealed digest's runs and returns their cards, by side and then identity, to be freed. NULL for no memory. */
struct card *cards_of(struct digest *digest, size_t *count);

/* The GPU's UUID, or the host where there is none. */
const char *card_name(const struct card *card);
/* True for what stands for a file so damaged that not even its card is known. Its host is the file's path. */
bool card_is_nameless(const struct card *card);

/* Orders cards so that only the same hardware compares equal. */
int card_order(const struct origin *left, const struct origin *right);

/* A fact, named without "fact/": "" or NAN if it is unknown. */
const char *digest_fact(const struct digest *digest, const struct digest_run *run, const char *name);
double digest_fact_number(const struct digest *digest, const struct digest_run *run, const char *name);

/* False for the facts that tell runs or cards apart without saying how a machine is set up. */
bool fact_describes_machine(const struct digest_cell *cell);

/* The share of a measurement that was lost, or the same in levels; negative for a gain. */
double loss_of(const struct digest_cell *cell, double change);

/* "%" or " points", after a change in hundredths. */
const char *change_unit(const struct digest_cell *cell);

/* The deviation between healthy cards of one model, in levels. */
double other_card_deviation(const struct digest_cell *cell);

/* Whether the cell is a figure that can be worse. A speed-up is not: its case is judged by its bandwidth. */
bool cell_is_judged(const struct digest_cell *cell);

/* One cell over a card's repeats. */
struct pooled {
    const struct entry *worst; /* by status, among the newest revision; NULL if no run has the cell */
    bool answers_vary;
    unsigned marks; /* of the figures used: those that were disturbed are left out if any was not */
    size_t figures;
    double level;             /* their mean */
    double squares;           /* their summed squared deviations from it */
    struct variance sampling; /* of that mean, from the samples within each run */
};

struct pooled card_pool(const struct card *card, size_t cell);

/* The card's row that stands for a whole case which was skipped or ended in an error; NULL if there is none. */
const struct entry *card_case_result(const struct digest *digest, const struct card *card, size_t cell);

/*
 * The run-to-run deviation that nine cells in ten of each class stay under, from the repeats of `count` cards that are
 * each compared only with themselves. 0 for a class without repeats.
 */
int cards_measure_noise(const struct digest *digest, const struct card *const *cards, size_t count,
                        double deviations[NOISE_CLASS_COUNT], struct error *error);

#endif
