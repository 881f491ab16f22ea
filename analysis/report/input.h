/* What a report is given: every run in the judge's packed form, and the rows of the few runs that it can show in full.
 */
#ifndef REPORT_INPUT_H
#define REPORT_INPUT_H

#include <time.h>

#include "analysis/verdicts/run_set.h"
#include "base/table/runs.h"

/* As many as stay apart in one plot. Of more runs, only the newest is shown in full. */
enum { RUNS_SHOWN_MOST = 6 };

struct dated_run {
    const struct packed_run *run;
    time_t started;
    char date[16]; /* "2026-07-20", or "" if neither the run's facts nor its id tell */
};

/* It must not move. */
struct report_input {
    struct run_set set;     /* of two paths, the first's runs are SIDE_OLD and the second's SIDE_NEW */
    struct dated_run *runs; /* those that could be read: a few as they were given, and many by time */
    size_t run_count, path_count;
    bool all_folders, has_pipe; /* a pipe cannot be read twice */
    struct kept_run {
        struct runs rows; /* of one run, or none */
        size_t number;    /* in the set */
        bool later;       /* its rows are read again at the end */
    } kept[RUNS_SHOWN_MOST];
    size_t runs_heard;
    const struct run *lent; /* the one run of input_of_run */
    struct runs gpu_copies; /* of every run that has any, its copies from one GPU's memory to its own or another's */
    size_t *gpu_copy_runs;  /* the number of each in the set */
    bool failed;
};

/* A file that cannot be read is an error if it is named, and not if it lies in a folder. input_free is due. */
int input_read(struct report_input *input, const char *const *paths, size_t path_count, const struct filter *filter,
               struct error *error);
/* The same for one run that is in memory, and outlives the input. */
int input_of_run(struct report_input *input, const struct run *run, struct error *error);
void input_free(struct report_input *input);

/* NULL if the run's rows were not kept. */
const struct run *input_rows(const struct report_input *input, const struct packed_run *run);

/* NULL if the run has none. */
const struct run *input_gpu_copies(const struct report_input *input, const struct packed_run *run);

#endif
