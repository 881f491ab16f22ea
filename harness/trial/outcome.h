/* What one case found. Plain data, so that a worker can send it to the parent. */
#ifndef HARNESS_TRIAL_OUTCOME_H
#define HARNESS_TRIAL_OUTCOME_H

#include "base/support/text.h"
#include "harness/machine/machine.h"
#include "harness/matrix/cell.h"
#include "libmemlens/src/statistics.h"

/* Becomes one row. */
struct finding {
    struct {
        char name[96], unit[16];
        enum better better;
    } metric;
    enum row_class row_class;
    enum status status;
    double value, low, high;
    double samples[SAMPLES_MOST];
    size_t sample_count;
    char text[256], detail[1024];
};

/* The columns that all of a case's rows share. */
struct conditions {
    double bytes, set_aside;
    char params[384], flags[64];
    struct traits traits; /* as declared, until outcome_write_traits puts them in `params` */
    bool denied;          /* it or a part was skipped because memory was taken or a permission is missing */
    bool held;            /* its pages had to be held on the host: another method, and so the next revision */
};

struct outcome {
    struct conditions conditions;
    struct finding *findings;
    size_t count;
    struct text benchmark_json; /* Google Benchmark's entries for the case, separated by commas */
};

/* No findings yet, and the cell's minor axes as params. */
void outcome_start(struct outcome *outcome, const struct cell *cell);
void outcome_free(struct outcome *outcome);

/* The finding with this metric, which is added, passing and empty, if there is none. NULL if out of memory. */
struct finding *outcome_finding(struct outcome *outcome, const char *metric, enum row_class row_class);

/* Replaces everything found with one row for the case as a whole. An error leaves the rows that failed. */
void outcome_replace(struct outcome *outcome, const struct cell *cell, enum status status, const char *detail);

/* For a benchmark's cell, when it is over. Device memory bounds only arrays that are far beyond this GPU's L2. */
void outcome_write_traits(struct outcome *outcome, const struct gpu *gpu);

bool outcome_has(const struct outcome *outcome, enum status status);

/* The worst status, except that a failure outranks an error, and a case with a passing row was not skipped. */
enum status outcome_status(const struct outcome *outcome);

/* Points into both arguments, and has no origin yet. */
struct row outcome_row(const struct outcome *outcome, const struct cell *cell, size_t index);

void conditions_add_param(struct conditions *conditions, const char *key, const char *value);
void conditions_add_count(struct conditions *conditions, const char *key, size_t count);
void conditions_add_flag(struct conditions *conditions, const char *flag);

#endif
