/* The one reader of results files, row by row. docs/results-format.md says what it takes; runs.h keeps the rows. */
#ifndef TABLE_READ_H
#define TABLE_READ_H

#include "base/support/error.h"
#include "base/support/store.h"
#include "base/table/row.h"

enum { READ_ROWS_MOST = 50 * 1000 * 1000 };

struct row_place {
    const char *path;
    size_t line;
    size_t run_number; /* runs are numbered from 0 as they first appear */
};

/* The row and its place last for the call. Returning -1, with the error set, ends the reading. */
typedef int row_visitor(void *context, const struct row *row, const struct row_place *place, struct error *error);

/*
 * Visits every row of each path: a file, a folder's *.csv and *.tsv files in name order, or "-" for standard input,
 * which can be read only once. Any of them may be packed by gzip. Strings are valid UTF-8.
 * A repeated (run, case, metric) is an error, as is a run whose rows disagree about the machine. Some damage shows
 * only at the end of a file, so act on the rows only after this has returned 0.
 */
int results_read(const char *const *paths, size_t path_count, row_visitor *visit, void *context, struct error *error);

/* Hears of a file that cannot be read. The rows that it had given by then must not be trusted. */
typedef int damage_visitor(void *context, const char *path, const char *cause, struct error *error);

/* The same, but a damaged file ends only its own reading. A path that is not there, or is given twice, ends all. */
int results_read_on(const char *const *paths, size_t path_count, row_visitor *visit, damage_visitor *note_damage,
                    void *context, struct error *error);

/* Points the origin at copies in `strings`, for a visitor that keeps it. False when out of memory. */
bool origin_keep(struct origin *origin, struct names *strings);

#endif
