/*
 * One run on one GPU, step by step into its files. `run` and `health` make one after the other, and `drivers` several
 * at once. A function without an error returns an exit status, after saying what is wrong.
 */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "analysis/verdicts/accept.h"
#include "base/table/recorder.h"
#include "cli/machine.h"
#include "cli/progress.h"
#include "harness/rounds/schedule.h"

/* What a command's runs have in common. Zeroed; the caller then sets the first three members. */
struct run_plan {
    struct run_options options;
    struct accept_list accept;
    bool for_verdict; /* the rows are judged: say nothing of the cases, and record a GPU that is unusable too */
    struct cell_list cells;
    struct text selection;
    int argc;
    char **argv;
};

/* Finds the cells. The arguments are recorded. */
int run_plan_select(struct run_plan *plan, int argc, char **argv);
void run_plan_free(struct run_plan *plan);

/* Zeroed; the caller then sets the first two members, and may set the recorder's listener. It must not move. */
struct recording {
    struct run_plan *plan;
    const char *const *patterns; /* the name of each format's file, or NULL */
    struct recorder recorder;
    /* Optional: lets the recorder's listener refuse a file. */
    int (*check_output)(const void *listener, size_t format, const char *path, struct error *error);

    bool writes_to_stdout;
    struct schedule schedule;
    struct runner runner;
    struct run_identity identity;
    struct text command, paths[WRITER_COUNT];
    struct progress progress;
};

/* Describes the machine and makes the schedule. recording_leave_gpu is due either way. */
int recording_prepare(struct recording *recording);

/* Opens all new files or touches none, so it comes when the machine is known to be fit. */
int recording_open_outputs(struct recording *recording);
/* Leaves things as they were before the files were opened, unless they have been written to. */
void recording_abandon_outputs(struct recording *recording);

int recording_begin(struct recording *recording, struct error *error);
int recording_take_step(struct recording *recording, const struct step *step, struct error *error);
/* A cell's rounds so far, as they would be recorded. The caller frees the outcome. */
void recording_sum_up(const struct recording *recording, const struct tally *tally, struct outcome *outcome);
/* Takes the status of what came before, and returns 0 if the run is complete. */
int recording_end(struct recording *recording, int status, struct error *error);

/* The files stay open, for a run on another GPU. */
void recording_leave_gpu(struct recording *recording);
int recording_close_outputs(struct recording *recording);
void recording_free(struct recording *recording);

#endif
