/* A digest's runs by card, with one card's repeats pooled. A machine without a GPU counts as a card. */
#ifndef VERDICTS_CARDS_H
#define VERDICTS_CARDS_H

#include "verdicts/digest.h"
#include "verdicts/inference.h"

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
/* Orders cards so that only the same hardware compares equal. */
int card_order(const struct origin *left, const struct origin *right);

/* A fact, named without "fact/", as the card's first run has it; "" if it is unknown. */
const char *card_fact(const struct digest *digest, const struct card *card, const char *name);

/* False for the facts that tell runs or cards apart without saying how a machine is set up. */
bool fact_describes_machine(const struct digest_cell *cell);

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
