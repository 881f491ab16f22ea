/* Results files in memory, as runs that each hold their rows. */
#ifndef TABLE_RUNS_H
#define TABLE_RUNS_H

#include "base/support/error.h"
#include "base/support/store.h"
#include "base/table/row.h"

struct run {
    struct origin origin;
    const char *path; /* the file that held its first row */
    struct row *rows; /* sorted by case id, then metric, with strcmp */
    size_t row_count;
};

/* Owns every string and sample that its rows point to. Equal strings are one pointer. */
struct runs {
    struct run *items; /* in the order first seen */
    size_t count;
    struct names strings;
    struct arena samples;
};

/* Reads files and folders as results_read does. On success there is at least one run, and runs_free is due. */
int runs_load(struct runs *runs, const char *const *paths, size_t path_count, struct error *error);
/* Adds one row to `runs`, which starts as {0}. A new run has the number `count`. False when out of memory. */
bool runs_add_row(struct runs *runs, size_t number, const struct row *row, const char *path);
void runs_sort_rows(struct runs *runs);
void runs_free(struct runs *runs);

/* NULL if the run has no such row. */
const struct row *run_find(const struct run *run, const char *case_id, const char *metric);

/* The row of a fact, named without "fact/". NULL if it is absent or could not be learned. */
const struct row *run_fact(const struct run *run, const char *name);

#endif
