/* Runs the selected cases on one GPU or on each in turn, and records them. `run` and `health` both do. */
#ifndef CLI_MEASURING_H
#define CLI_MEASURING_H

#include "analysis/verdicts/accept.h"
#include "base/table/recorder.h"
#include "cli/baseline.h"
#include "cli/machine.h"
#include "cli/progress.h"
#include "harness/rounds/schedule.h"

/* Zeroed; the caller then sets the members up to the recorder's listener. */
struct measuring {
    struct run_options options;
    struct accept_list accept;
    bool for_verdict; /* the listener judges: say nothing of the cases, and record a GPU that is unusable too */
    int rotation;     /* by so many places, the order of the GPUs after the first is turned */
    struct recorder recorder;

    struct baseline baseline; /* open if the options name one */
    bool writes_to_stdout;
    struct cell_list cells;
    struct schedule schedule;
    struct runner runner;
    struct run_identity identity;
    struct text command, selection, paths[WRITER_COUNT];
    struct progress progress;
};

/*
 * Returns the worst exit status of the runs, after saying what went wrong. With a baseline, that is the comparison's
 * unless a run could not be made or written. The arguments are recorded.
 */
int measure(struct measuring *measuring, int argc, char **argv);
void measuring_free(struct measuring *measuring);

#endif
