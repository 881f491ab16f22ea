/* The map of L2's sides, for a case. Functions that return NULL have ended it. */
#ifndef SUITE_COMMON_SIDES_H
#define SUITE_COMMON_SIDES_H

#include "harness/trial/gpu.h"
#include "kernels/sides.h"
#include "memlens.h"

/* False after ending the case. Where there are no two sides to be told apart, it is skipped. */
bool sides_went(struct trial *t, int status, const char *cause);

/* The trial destroys it. */
const struct memlens_sides *trial_sides(struct trial *t, void *buffer, size_t bytes);

/* The cell's size, which with a `side` is rounded down to whole pairs. 0 after ending the case. */
size_t trial_size_by_side(struct trial *t);

/* What to allocate for an array of the cell: a small allocation need not begin with a pair. */
size_t room_by_side(const struct cell *cell, size_t bytes);

struct span {
    void *base; /* NULL for an array that the kernel lacks */
    size_t bytes;
};

/* Maps an array for the kernels. */
const struct memlens_sides *array_sides(struct trial *t, struct span array, struct side_map *map);

/* For a cell that has a `side`. Its tickets are in the evidence, which must be cleared before the first kernel. */
const struct side_plan *trial_side_plan(struct trial *t, struct span a, struct span b, struct span out);

#endif
