/* Runs by card, and what a card's repeats come to. A machine without a GPU counts as a card. */
#ifndef VERDICTS_CARDS_H
#define VERDICTS_CARDS_H

#include "analysis/verdicts/run_set.h"

/* The runs of one side that share a GPU, a driver and a toolkit, the oldest first and the damaged last. */
struct card {
    const struct origin *origin; /* of its first run */
    const struct packed_run *runs;
    size_t run_count;
    int side;
};

/* Sorts the runs and returns their cards, by side and then identity, to be freed. NULL when out of memory. */
struct card *cards_of(struct packed_run *runs, size_t run_count, size_t *count);

/* The GPU's UUID, or the host where there is none. */
const char *card_name(const struct card *card);
/* True for what stands for a file so damaged that not even its card is known. Its host is the file's path. */
bool card_is_nameless(const struct card *card);

/* Orders cards so that only the same hardware compares equal. */
int card_order(const struct origin *left, const struct origin *right);

/* What a card's repeats say of one key, or what a yardstick expects of it. */
struct standing {
    const struct entry *entry; /* the worst by status, among the newest revision; NULL if no run has the key */
    const struct entry *other; /* one that passed with another answer, or NULL */
    struct figure figure;      /* repeats are more rounds; disturbed ones are left out if there are others */
    float lowest;              /* the level of the worst repeat */
    unsigned marks;            /* of the figures used, or else of the entry */
};

/* For one key, and for each key of the set. False when out of memory. */
bool card_standing(const struct run_set *set, const struct card *card, size_t key, struct standing *standing);
bool card_standings(const struct run_set *set, const struct card *card, struct standing *standings);

#endif
