/* The probe's arithmetic: from load times in cycles to thresholds and readings. A time of 0 means not measured. */
#ifndef LIB_CALIBRATION_H
#define LIB_CALIBRATION_H

#include <stdbool.h>

#include "kernels/probe.h"
#include "memlens.h"

struct calibration {
    uint32_t thresholds[PROBE_SAMPLES]; /* a faster load is a hit; 0 for a sample that is left out */
    double error; /* the share of known hits or of known misses that it gets wrong, whichever is larger */
};

struct calibration_times {
    uint32_t fastest_miss[PROBE_SAMPLES], hit[PROBE_SAMPLES];     /* to set the thresholds */
    uint32_t fresh_miss[PROBE_SAMPLES], fresh_hit[PROBE_SAMPLES]; /* only to test them */
    double work[PROBE_SAMPLES];
};

/* False if hits cannot be told from misses. */
bool calibration_fit(struct calibration *calibration, uint32_t samples, struct calibration_times *times);

/* Reads the samples from `skipped` up to `end`. False if too few of them were measured. */
bool calibration_read(const struct calibration *calibration, const uint32_t *cycles, uint32_t skipped, uint32_t end,
                      struct memlens_reading *reading);

#endif
