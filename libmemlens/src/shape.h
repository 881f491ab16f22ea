/* Where the bytes of a buffer or a strided view are. kernels/probe.h has the struct, which the kernels share. */
#ifndef LIB_SHAPE_H
#define LIB_SHAPE_H

#include <stdbool.h>

#include "kernels/probe.h"
#include "memlens.h"

/* False for a buffer that is empty, or reaches beyond the address space. */
bool shape_of(const struct memlens_buffer *buffer, struct shape *shape);

/* From the first byte to the last, gaps included. */
uint64_t shape_span(const struct shape *shape);

/* The leading part of a shape, for a share from 0 to 1. */
struct shape shape_leading(const struct shape *shape, double share);

/* Draws up to `most` words evenly from all the shapes, in ascending order and no two in one unit of the probe. */
uint32_t shapes_sample(const struct shape *shapes, size_t count, uint32_t most, uint64_t *addresses);

#endif
