/* What only NVML can tell. It is opened at run time, and a refused query leaves its answer unknown. */
#ifndef HARNESS_MACHINE_NVML_H
#define HARNESS_MACHINE_NVML_H

#include "harness/machine/machine.h"

struct nvml;

struct disturbance {
    bool throttled;  /* by heat or a hardware brake; a power cap that the GPU runs at is not a disturbance */
    bool shared_gpu; /* another process has a compute context */
};

/* NULL if NVML is missing or does not know the GPU. The other functions accept NULL. */
struct nvml *nvml_open(const struct gpu *gpu);
void nvml_close(struct nvml *nvml);

/* Fills in MIG, the PCI link, the power limit and the throttle reasons. */
void nvml_describe(const struct nvml *nvml, struct gpu *gpu);

/* For a caller that has a context on the GPU. */
struct disturbance nvml_disturbance(const struct nvml *nvml);

#endif
