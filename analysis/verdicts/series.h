/* One machine's runs in order, each called a night: its verdict, and when each change began. */
#ifndef VERDICTS_SERIES_H
#define VERDICTS_SERIES_H

#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/shifts.h"

struct night {
    const struct digest_run *run;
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
    uint32_t *cells;
    size_t cell_count;              /* 0 for what is a column and no row, such as the driver */
    const struct digest_cell *cell; /* the one that moved most, or the first; or NULL */
    enum { MOVE_FIGURES, MOVE_ANSWERS, MOVE_FACT } sort;
    double difference, most; /* of figures, in levels: the mean, and that cell's */
    const char *old, *new;   /* of the others: that cell's answers */
};

struct series {
    const struct digest *digest;
    struct night *nights;
    struct move *moves; /* by first night, then span, then worst first */
    bool *breaks;       /* by night: a lasting move began on it */
    size_t night_count, move_count;
    struct names words;
};

/* The runs are whole or unfinished ones of a sealed digest, which must outlive it. series_free is due. */
int series_follow(struct series *series, const struct digest *digest, const struct digest_run *const *runs,
                  size_t count, const struct verdict_options *options, struct error *error);
void series_free(struct series *series);

/*
 * A cell's level on each night; NAN where it has none that can be trusted. A new revision goes on from where the old
 * one ended. `scratch` has room for a number a night.
 */
void series_levels(const struct series *series, size_t cell, double *levels, double *scratch);

/* The two halves of the search, each false when out of memory, and what they share. */
bool series_find_figures(struct series *series, double threshold);
bool series_find_answers(struct series *series);
/* Adds the cell to the move that is alike in nights, span, title and direction, or to a new one. NULL for no memory. */
struct move *series_add_move(struct series *series, struct move like, size_t cell);

#endif
