/* What `run` says on stderr: progress, each failure with the command that reruns it, and a summary. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/options.h"
#include "harness/trial/outcome.h"

enum { HEADLINE_KERNELS = 4 };

struct progress {
    const struct run_options *options;
    const struct machine *machine;
    bool on_terminal, silent;
    size_t steps, steps_begun; /* a step is a case, or one round of it */
    size_t worse_cells;        /* in the last round beyond the plan */
    size_t total, done, cases[STATUS_COUNT], measured, disturbed, without_gpu, denied, unlocked;
    struct text first_denial;
    double start, last_line;
    struct text notes;                  /* for the summary */
    double headlines[HEADLINE_KERNELS]; /* GB/s, unhinted and beyond L2 */
};

/* A `silent` one only counts. */
void progress_begin(struct progress *progress, const struct run_options *options, const struct machine *machine,
                    size_t total, size_t steps, bool silent);
/* `round` counts from 1, and is 0 for a case that runs once. */
void progress_step_starts(struct progress *progress, const struct cell *cell, size_t round);

/* A line of its own, even from a silent one. */
void progress_say(const struct progress *progress, const char *format, ...) PRINTF_LIKE(2);

/* Before a round beyond the plan, for so many cells that look worse than the baseline. */
void progress_add_round(struct progress *progress, size_t cells, double seconds_left);

/* `accepted` is the accept file's reason for the row's status, or NULL. */
void progress_row(struct progress *progress, const struct row *row, const char *accepted);

/* `status` leaves out what was accepted. */
void progress_case_ends(struct progress *progress, const struct cell *cell, const struct outcome *outcome,
                        enum status status);

/* `path` is NULL for stdout. */
void progress_end(struct progress *progress, const char *path);

#endif
