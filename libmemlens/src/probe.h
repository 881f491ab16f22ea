/* Which of a buffer's lines are in L2, from timed loads. docs/persistence.md gives the method. */
#ifndef LIB_PROBE_H
#define LIB_PROBE_H

#include "libmemlens/src/calibration.h"
#include "libmemlens/src/gpu_tools.h"
#include "libmemlens/src/shape.h"

/* Starts as {0}. Large: allocate it. */
struct probe {
    struct gpu_tools *tools;
    struct probe_plan plan;
    CUdeviceptr device_record; /* followed by the addresses */
    uint64_t addresses[PROBE_SAMPLES];
    struct probe_record record;
    struct calibration calibration;
    uint32_t megahertz; /* at calibration */
};

/*
 * These return a memlens_status, with the cause in the tools' `failure`. They wait for `stream` first.
 * Calibrating empties L2. Reading loads the lines that it samples, so read once for each experiment.
 */
int probe_calibrate(struct probe *probe, struct gpu_tools *tools, CUdeviceptr buffer, size_t bytes, CUstream stream);
int probe_calibrate_shapes(struct probe *probe, struct gpu_tools *tools, const struct shape *shapes, size_t count,
                           uint32_t samples_most, CUstream stream);
int probe_read(struct probe *probe, CUstream stream, struct memlens_reading *reading);
/* Only the samples in one range of addresses. */
int probe_read_part(struct probe *probe, CUdeviceptr start, size_t bytes, CUstream stream,
                    struct memlens_reading *reading);

void probe_close(struct probe *probe);

#endif
