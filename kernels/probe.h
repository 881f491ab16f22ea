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
};

struct probe_plan {
    uint64_t first_unit; /* an address, aligned to PROBE_UNIT_BYTES */
    uint64_t units;
    uint32_t samples; /* at most `units` */
    uint32_t shift;   /* 0 ties each sample to its own multiprocessor; others move it to another one */
};

/* Zeroed before each launch. */
struct probe_record {
    uint32_t claimed[PROBE_MULTIPROCESSORS];
    uint32_t cycles[PROBE_SAMPLES];    /* stays 0 if no block ran on the sample's multiprocessor */
    uint32_t clock_claimed, megahertz; /* the multiprocessors' clock during the probe */
};

/* One 32-byte sector, at random, from each of `samples` equal parts of the buffer. */
BOTH_SIDES uint64_t probe_address(const struct probe_plan *plan, uint32_t sample)
{
    uint64_t first = plan->units * sample / plan->samples, end = plan->units * (sample + 1) / plan->samples;
    uint64_t unit = first + scramble_below(1, sample, (uint32_t)(end - first));

    return plan->first_unit + unit * PROBE_UNIT_BYTES + (uint64_t)scramble_below(2, sample, PROBE_UNIT_BYTES / 32) * 32;
}

#ifndef __CUDACC__
extern const unsigned char embedded_kernels[];
#endif

#endif
