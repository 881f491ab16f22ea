/*
 * Choosing and grouping a run's rows. Lists belong to the report.
 *
 * An axis is a column (`hint`), a key of `params` (`on`), a part of the id as it was asked for (`size`, `set-aside`),
 * or `group`, `topic` and `subject`, the id's first three parts. A query is terms such as "hint=none,streaming share=",
 * which must all hold; an empty value stands for an absent axis.
 */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "analysis/report/report.h"

struct rows {
    const struct row **items;
    size_t count;
};

struct groups {
    struct rows *items; /* none is empty */
    size_t count;
};

struct word {
    char text[128];
};

struct word row_axis(const struct row *row, const char *axis);
bool row_matches(const struct row *row, const char *query);
bool row_has_flag(const struct row *row, const char *flag);

/* Measured while the GPU was throttled or shared. */
bool row_is_disturbed(const struct row *row);

/* Every row but the facts and those that --filter leaves out. */
struct rows rows_of(struct report *report, const struct run *run);

/*
 * The figures that may be published: they passed, are in the metric's unit and range, and were not emulated. A NULL
 * metric is any. Data that compresses outruns the pins, so it is left out unless the query names the axis `data`.
 */
struct rows rows_measured(struct report *report, const struct run *run, const char *metric, const char *query);

struct rows rows_where(struct report *report, struct rows rows, const char *query);
struct rows rows_if(struct report *report, struct rows rows, bool (*wanted)(const struct row *row));

/* Narrows by each term in turn, unless it would leave nothing: the usual choice, or else what the run has. */
struct rows rows_prefer(struct report *report, struct rows rows, const char *query);

/* Groups, in order of appearance, of the rows that agree in these space-separated axes. */
struct groups rows_group(struct report *report, struct rows rows, const char *axes);

/* Groups whose ids differ only in `axis`. */
struct groups rows_along(struct report *report, struct rows rows, const char *axis);

/* The same without those that have under two points, or half those of the longest. */
struct groups rows_sweeps(struct report *report, struct rows rows, const char *axis);

/* The group with the most rows; of equals, the one with the largest arrays. Empty if there is none. */
struct rows groups_largest(struct groups groups);

/* The first that matches, or has this kernel and hint; or NULL. */
const struct row *rows_find(struct rows rows, const char *query);
const struct row *rows_find_hinted(struct rows rows, const char *kernel, const char *hint);

/* Sorts by size, then set-aside. */
void rows_sort(struct rows rows);

/* Sorts, and gives the last; NULL if there is none. */
const struct row *rows_at_largest_size(struct rows rows);

#endif
