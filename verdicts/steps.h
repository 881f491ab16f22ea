/* The steps of a comparison, in the order that compare.c takes them. Private to this folder. */
#ifndef VERDICTS_STEPS_H
#define VERDICTS_STEPS_H

#include "verdicts/compare.h"

int pair_cards(struct comparison *comparison, struct error *error);

/* What holds for every cell of one pair. */
struct judge {
    const struct digest *digest;
    const struct compare_options *options;
    struct accept_list *accept;
    struct critical_values *corrected, *plain;
    struct pair *pair;
    bool same_card;
    const char *unlike_gpu, *unlike_host; /* why timings that depend on that part cannot gate, or NULL */
    const char *absence_excuse;           /* why a row may be missing, or NULL */
    double own_noise[NOISE_CLASS_COUNT];
};

/* False if the cell makes no finding: neither side has it, or another cell of its case speaks for it. */
bool judge_cell(const struct judge *judge, size_t cell, struct pair_finding *finding);
void judge_measurement(const struct judge *judge, const struct pooled *old, const struct pooled *new,
                       struct pair_finding *finding);

/* Compared by address. */
extern const char note_needs_repeats[];

int find_differences(struct comparison *comparison, struct error *error);
int rank_changes(struct comparison *comparison, struct error *error);
int average_groups(struct comparison *comparison, struct error *error);

#endif
