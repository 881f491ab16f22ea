/* Runs that are not over yet, in the judge's form: its opinion of them decides which cells get more rounds. */
#ifndef CLI_INTERIM_H
#define CLI_INTERIM_H

#include "analysis/verdicts/run_set.h"
#include "cli/recording.h"

/* With the digits that a file has, so that `compare` on the file comes to the same verdict. False for no memory. */
bool interim_add_row(struct run_set *set, struct row row, const char *path, int side);

/* The run's facts, and the rounds so far of each cell that can take more. False when out of memory. */
bool interim_add_run(struct run_set *set, const struct recording *recording, int side);

#endif
