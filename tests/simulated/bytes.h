/* Copies, memsets and the kernels of kernels/contents.h: the work that really moves bytes. */
#ifndef TESTS_SIMULATED_BYTES_H
#define TESTS_SIMULATED_BYTES_H

#include "work.h"

/* Work on at least this much touches only the ends. The checks of copies, which look at every byte, stay below it. */
#define LARGE_BYTES (8 * MIB)

/* Rows that are `pitch` bytes apart, in slices of `rows` rows. */
struct layers {
    const void *start;
    size_t pitch, rows;
};

/* `in_large` says that it is a piece of a large batch. */
CUresult submit_copy(struct work work, struct layers to, struct layers from, struct cudaExtent extent, bool in_large);
/* The extent's width is in elements. */
CUresult submit_memset(struct work work, struct layers to, uint32_t value, size_t element_bytes,
                       struct cudaExtent extent);

/* A module's variable on the current GPU, made when it is first asked for. */
void *module_variable(void *on_each_gpu[GPUS_MOST], size_t bytes, enum block_type type);

#endif
