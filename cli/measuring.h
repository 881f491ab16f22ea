/* Runs the selected cases on one GPU or on each in turn, and records them. `run` and `health` both do. */
#ifndef CLI_MEASURING_H
#define CLI_MEASURING_H

#include "cli/baseline.h"
#include "cli/recording.h"

/* Zeroed; the caller then begins the plan, and may set the rotation and the recorder's listener. */
struct measuring {
    struct run_plan plan;
    int rotation; /* by so many places, the order of the GPUs after the first is turned */
    struct recording recording;
    struct baseline baseline; /* open if the options name one */
};

/*
 * Returns the worst exit status of the runs, after saying what went wrong. With a baseline, that is the comparison's
 * unless a run could not be made or written. The arguments are recorded.
 */
int measure(struct measuring *measuring, int argc, char **argv);
void measuring_free(struct measuring *measuring);

#endif
