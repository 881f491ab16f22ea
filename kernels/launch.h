/* What the launch functions share. */
#ifndef KERNELS_LAUNCH_H
#define KERNELS_LAUNCH_H

#include <cuda_runtime_api.h>
#include <stdint.h>

/* Kernels add their sums into these, spread so that the additions do not queue up. The total is what counts. */
struct sums {
    uint32_t parts[4096];
};

#endif
