/* The steps of a comparison, in the order that compare.c takes them. Private to this folder. */
#ifndef VERDICTS_STEPS_H
#define VERDICTS_STEPS_H

#include "analysis/verdicts/compare.h"

int pair_cards(struct comparison *comparison, struct error *error);

/* What holds for every cell of one pair. */
struct judge {
    const struct digest *digest;
    const struct verdict_options *options;
    struct accept_list *accept;
    struct critical_values *corrected, *plain;
    struct pair *pair;
    bool other_model;
    double own_noise[NOISE_CLASS_COUNT];
};

/* False if the cell makes no finding: neither side has it, or another cell of its case speaks for it. */
bool judge_cell(const struct judge *judge, size_t cell, struct pair_finding *finding);
void judge_measurement(const struct judge *judge, const struct pooled *old, const struct pooled *new,
                       struct pair_finding *finding);

/* Of a finding that was measured: new against old, in levels. */
double difference_of(const struct pair_finding *finding);

/* Puts the pair's losses into the comparison's cohorts, with no blame yet. */
void load_losses(struct comparison *comparison, const struct pair *pair);

/* Compared by address. */
extern const char note_as_on_most[];

/* Finds the cohorts that regressed, on one card or on many together. */
int judge_together(struct comparison *comparison, struct error *error);
/* Tells the regressions that most cards share from those that are a card's own. */
int find_shared_regressions(struct comparison *comparison, struct error *error);
/* Then weighs disturbances and the accept file, and gives the pair's card its causes. */
void settle_pair(struct comparison *comparison, struct pair *pair);

int find_differences(struct comparison *comparison, struct error *error);
int rank_changes(struct comparison *comparison, struct error *error);
int average_groups(struct comparison *comparison, struct error *error);

#endif
