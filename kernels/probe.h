/* What libmemlens and its embedded kernels (embedded.cu) agree on. */
#ifndef KERNELS_PROBE_H
#define KERNELS_PROBE_H

#include <stddef.h>

#include "kernels/pattern.h"

enum {
    PROBE_SAMPLES = 8192,   /* keeps the 95% sampling error of a share within 0.011 */
    PROBE_UNIT_BYTES = 512, /* four lines: one is timed and another warms the TLB, both in one page */
    PROBE_MULTIPROCESSORS = 1024,
    PROBE_CLOCK_NS = 64000, /* long against the coarsest tick of the global timer, 1 microsecond */
    SWEEP_THREADS = 256,
    SWEEP_BLOCK_BYTES = SWEEP_THREADS * 64,
    SECTOR_BYTES = 32,
    SHAPE_AXES = 8,
    CHECKSUM_THREADS = 256,
    MARK_PASSES = 16,
    MARK_THREADS = 128,
    MARK_BLOCK_BYTES = MARK_THREADS * SECTOR_BYTES,
};

struct probe_plan {
    const uint64_t *addresses; /* on the device; no two in one unit */
    uint32_t samples;
    uint32_t shift;   /* 0 ties each sample to its own multiprocessor; others move it to another one */
    uint32_t skipped; /* so many leading samples are left out */
};

/* Zeroed before each launch. */
struct probe_record {
    uint32_t claimed[PROBE_MULTIPROCESSORS];
    uint32_t cycles[PROBE_SAMPLES];    /* stays 0 if no block ran on the sample's multiprocessor */
    uint32_t clock_claimed, megahertz; /* the multiprocessors' clock during the probe */
};

/* An atomic goes to the side of L2 that is its word's home, so its time tells whether that side is the near one. */
struct timed_atomic {
    uint16_t cycles; /* the least of the timings; 0 if it was not timed */
    uint16_t multiprocessor;
};

/* The n-th multiprocessor to arrive takes the n-th word, and from there on every `multiprocessors`-th. */
struct atomics_plan {
    const uint64_t *words; /* their addresses */
    uint64_t count;
    uint32_t multiprocessors, timings;
    uint32_t zero; /* what is added; the compiler would make a load of an addition that it knows to be 0 */
};

/* Zeroed before each launch, as are the times. */
struct atomics_record {
    uint32_t claimed[PROBE_MULTIPROCESSORS];
    uint32_t arrived;
};

/* A buffer as equal runs of bytes, which repeat along axes and never overlap. The shortest stride comes first. */
struct shape {
    uint64_t base, run;
    uint64_t bytes; /* of all runs, each rounded up to whole sectors. Lowered, it selects a leading part */
    uint32_t axes;
    uint64_t counts[SHAPE_AXES], strides[SHAPE_AXES];
};

BOTH_SIDES uint64_t whole_sectors(uint64_t bytes)
{
    return (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES * SECTOR_BYTES;
}

/* The address of a byte of the buffer, for an offset below `bytes`. */
BOTH_SIDES uint64_t shape_address(const struct shape *shape, uint64_t offset)
{
    uint64_t runs = offset / whole_sectors(shape->run), within = offset % whole_sectors(shape->run);
    uint64_t address = shape->base + (within < shape->run ? within : shape->run - 1);

    for (uint32_t axis = 0; axis < shape->axes; axis++) {
        address += runs % shape->counts[axis] * shape->strides[axis];
        runs /= shape->counts[axis];
    }
    return address;
}

#ifndef __CUDACC__
extern const unsigned char embedded_kernels[];
#endif

#endif
