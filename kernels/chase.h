/* A pointer chase: one thread follows a ring that visits every 128-byte line of a buffer in a scattered order. */
#ifndef KERNELS_CHASE_H
#define KERNELS_CHASE_H

#include <stdbool.h>

#include "kernels/launch.h"
#include "kernels/pattern.h"
#include "kernels/sides.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CHASE_LINE_BYTES = 128 };

/* A full-period generator modulo a power of two, stepping over the values that are no line, makes one ring. */
BOTH_SIDES uint64_t chase_next(uint64_t line, uint64_t lines)
{
    uint64_t mask = lines - 1;

    for (unsigned shift = 1; shift < 64; shift *= 2)
        mask |= mask >> shift;
    do
        line = (line * 6364136223846793005ULL + 1442695040888963407ULL) & mask;
    while (line >= lines);
    return line;
}

struct chase_job {
    void *ring; /* NULL for a ring in shared memory, which the kernel builds itself */
    uint64_t lines, first_line;
    uint32_t steps;
    bool warm; /* the chasing block reads every line first */
    bool bypass_l1;
    bool in_cluster; /* that shared memory is another block's. cudaErrorNotSupported without such code */
    /*
     * If there is a table of pages, the ring has only the lines on one side of L2, so its buffer is twice its size, and
     * the multiprocessor is a given one.
     */
    struct side_map map;
    uint32_t side, multiprocessor;
    unsigned multiprocessor_count;
};

struct chase_result {
    uint64_t last_line, nanoseconds;
};

cudaError_t chase_build(const struct chase_job *job, cudaStream_t stream);

/* `result` is in device memory, and has all bits set. */
cudaError_t chase_launch(const struct chase_job *job, struct chase_result *result, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
