/* What `run --baseline` holds its rows against: during the run, to see what looks worse, and after it for a verdict. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include "cli/recording.h"

/* Starts as {0}. */
struct baseline {
    const char *path;
    struct judging judging;
    struct run_set set; /* the baseline's runs, and then this command's */
    size_t old_count;
    const char *results_path; /* where the rows that it takes are written */
    bool failed;              /* out of memory */
};

/* Reads the options' baseline. Returns an exit status, after saying what is wrong; baseline_free is due either way. */
int baseline_open(struct baseline *baseline, const struct run_options *options, struct accept_list *accept);
void baseline_free(struct baseline *baseline);

/* For a recording: refuses an output that would replace the baseline or become a part of it. */
int baseline_check_output(const void *listener, size_t format, const char *path, struct error *error);

/* A recorder's listener. */
void baseline_take_row(void *listener, const struct row *row);

/*
 * For the run whose rows it took last. Sets `unsettled` in each tally whose rounds so far would be a finding or a
 * doubt, and in the others of its family.
 */
int baseline_mark_worse(struct baseline *baseline, struct recording *recording, struct error *error);

/* Prints compare's verdict on the runs that it took, and returns its exit status. */
int baseline_give_verdict(struct baseline *baseline, FILE *file);

#endif
