/* One machine's runs in order, each called a night, and the changes that were found in them. */
#ifndef VERDICTS_MOVES_H
#define VERDICTS_MOVES_H

#include "analysis/verdicts/decision.h"
#include "analysis/verdicts/level_changes.h"

struct night {
    const struct packed_run *run;
    /* Against the first night, as `compare` has it. The first itself is fine. */
    enum conclusion conclusion;
    size_t failures;
    const char *cause; /* the main one, or "" */
};

/* Cells that changed together. */
struct move {
    enum span span;
    size_t first, last; /* nights; a lasting move goes on after `last` */
    size_t earliest;    /* before `first` if it came gradually, or after nights without a figure */
    bool worse, gradual;
    const char *title;
    uint32_t *keys;
    size_t key_count;          /* 0 for what is a column and no row, such as the driver */
    const struct row_key *key; /* the one that moved most, or the first; or NULL */
    enum { MOVE_FIGURES, MOVE_ANSWERS, MOVE_FACT } sort;
    double gain, most;     /* of figures, in levels: the mean, and that cell's */
    const char *old, *new; /* of the others: that cell's answers */
};

struct series {
    const struct run_set *set;
    struct night *nights;
    struct move *moves; /* by first night, then span, steps before drifts, then worst first */
    size_t night_count, move_count;
    struct names words;
};

/* Adds the key to the move that is alike in nights, span, title and direction, or to a new one. NULL for no memory. */
struct move *series_add_move(struct series *series, struct move like, size_t key);

#endif
