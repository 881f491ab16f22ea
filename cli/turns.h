/* Several runs on one GPU that take turns, round by round, so that the judge can pair their rounds. */
#ifndef CLI_TURNS_H
#define CLI_TURNS_H

#include "cli/recording.h"

/*
 * Records them all, from their facts to their ends. They are prepared and their files are open; the others are held
 * against the first. The last one has the locks, before and after. Returns an exit status.
 */
int record_in_turns(struct recording *const *recordings, size_t count);

#endif
