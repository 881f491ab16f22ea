/* Where managed memory is, granule by granule, and how advice and accesses move it. */
#ifndef TESTS_SIMULATED_MANAGED_H
#define TESTS_SIMULATED_MANAGED_H

#include "blocks.h"

/* For a new block, which starts on the host. False without memory. */
bool managed_start(struct block *block);

int managed_place(const struct block *block, const void *address);
/* Whether a kernel's access there would move the granule. */
bool managed_would_fault(const struct block *block, const void *address, int gpu);
/* A kernel's access. Returns the seconds that its faults take on a quiet node. */
double managed_touch(struct block *block, const void *address, size_t bytes, int gpu);

#endif
