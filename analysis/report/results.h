/*
 * A run's rows with their labels, and how to choose among them. Lists belong to the report, and are in order of size,
 * set-aside and id. A query is a list of labels: a result must have one of them on each axis that they name.
 */
#ifndef REPORT_RESULTS_H
#define REPORT_RESULTS_H

#include "analysis/report/labels.h"
#include "analysis/verdicts/run_set.h"
#include "base/table/runs.h"

struct report;

struct result {
    const struct row *row;
    const struct row_key *key; /* these two are what the judge makes of it */
    const struct entry *entry;
    const struct names *known;
    label labels[AXIS_COUNT];
};

struct results {
    struct report *report;
    const struct result **items;
    size_t count;
};

struct groups {
    struct results *items; /* none is empty */
    size_t count;
};

/* Room for a query in a table. */
typedef label query[6];

#define QUERY(...) ((const label[]){__VA_ARGS__, 0})
#define AXES(...) ((const enum label_axis[]){__VA_ARGS__, AXIS_COUNT})
#define IS(result, ...) result_is(result, QUERY(__VA_ARGS__))
#define WHERE(results, ...) results_where(results, QUERY(__VA_ARGS__))
#define PREFER(results, ...) results_prefer(results, QUERY(__VA_ARGS__))
#define FIRST_OF(results, ...) results_first_of(results, QUERY(__VA_ARGS__))
#define FIND(results, ...) results_find(results, QUERY(__VA_ARGS__))
#define GROUP_BY(results, ...) results_group(results, AXES(__VA_ARGS__))
#define MOST_OF(results, ...) groups_largest(GROUP_BY(results, __VA_ARGS__))

/* Every row but the facts and those that --filter leaves out. `rows` are some or all of those of `run`. */
struct results results_of(struct report *report, const struct run *rows, const struct packed_run *run);

/* An empty list with room for `count`. Its items are NULL when out of memory. */
struct results results_with_room(struct report *report, size_t count);

/* The result's value on an axis, as in the file and in words. Both are "" if it has none. */
const char *value_on(const struct result *result, enum label_axis axis);
const char *words_on(const struct result *result, enum label_axis axis);

/* Whether it is a figure of a known metric that is left out for its unit, its size or an impossible figure of its case.
 */
bool result_is_unfit(const struct result *result);

bool result_is(const struct result *result, const label *wanted);
struct results results_where(struct results results, const label *wanted);
struct results results_if(struct results results, bool (*wanted)(const struct result *result));
struct results results_with(struct results results, enum status status);

/* Narrows by each axis in turn, unless it would leave nothing: the usual choice, or else what the run has. */
struct results results_prefer(struct results results, const label *wanted);

/* Those with the first of these labels that any has, or else all. */
struct results results_first_of(struct results results, const label *choices);

/* The first that matches, and the last, which is of the largest size; or NULL. */
const struct result *results_find(struct results results, const label *wanted);
const struct result *results_last(struct results results);

/* Those of the model's metric that differ from it only in their side of L2, and on the axis. */
struct results results_like(struct results results, const struct result *model, enum label_axis axis);

/* Groups that agree on the axes, in the order of their labels on the first axis, then on the second, and so on. */
struct groups results_group(struct results results, const enum label_axis *axes);

/* Groups of cases that differ only on the axis. */
struct groups results_along(struct results results, enum label_axis axis);

/* The same without those that have under two points, or half those of the longest. */
struct groups results_sweeps(struct results results, enum label_axis axis);

/* The group with the most results; of equals, the one with the largest arrays. Empty if there is none. */
struct results groups_largest(struct groups groups);

#endif
