#ifndef SUITE_WINDOW_LIMIT_H
#define SUITE_WINDOW_LIMIT_H

#include "harness/machine/machine.h"

/* Why the documents say that a process cannot change the set-aside on this GPU, or NULL if it can. */
const char *set_aside_fixed_by(const struct gpu *gpu);

#endif
