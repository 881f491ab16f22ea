/* What only NVML can tell. It is opened at run time, and a refused query leaves its answer unknown. */
#ifndef HARNESS_MACHINE_NVML_H
#define HARNESS_MACHINE_NVML_H

#include "harness/machine/machine.h"

struct nvml;

struct disturbance {
    bool throttled;  /* by heat or a hardware brake; a power cap that the GPU runs at is not a disturbance */
    bool shared_gpu; /* another process computes on the GPU, or draws on it */
};

/* NULL if NVML is missing or does not start. The other functions accept NULL. */
struct nvml *nvml_open(const struct gpu *gpu);
void nvml_close(struct nvml *nvml);

/* Whether confidential computing, or its variant protected PCIe, is known to be on. */
bool nvml_is_confidential(const struct nvml *nvml);

/* Fills in the census but for the device files. */
void nvml_count_gpus(const struct nvml *nvml, struct gpu_census *census);

/* Fills in MIG, the VBIOS, the serial number, the power limits, and what the card has pending or has used up. */
void nvml_describe(const struct nvml *nvml, struct gpu *gpu);

/* The counters and temperatures as they are now. */
struct gpu_readings nvml_read(const struct nvml *nvml);

/* Whether the driver says that the GPU has fallen off the bus. */
bool nvml_has_lost_gpu(const struct nvml *nvml);

/* Fills in the PCI link as it is now, and at its best. True if it is known to be below that, as it may be when idle. */
bool nvml_describe_link(const struct nvml *nvml, struct gpu *gpu);

/* Fills in the NVLinks, and a coherent link to the host. */
void nvml_describe_nvlinks(const struct nvml *nvml, struct gpu *gpu);

/* The multiprocessors' clock as it is now, in MHz; 0 if unknown. */
double nvml_sm_megahertz(const struct nvml *nvml);

void nvml_describe_throttling(const struct nvml *nvml, struct gpu *gpu);

/* Fills in the processes on the card, for a run that has no context there yet. */
void nvml_describe_users(const struct nvml *nvml, struct gpu *gpu);

/* The memory that is in use, without what the driver reserves; NAN if unknown. */
double nvml_used_bytes(const struct nvml *nvml);

/* For a caller that has a context on the GPU, and perhaps a partner process with another. */
struct disturbance nvml_disturbance(const struct nvml *nvml, bool has_partner);

/* For such a caller without a partner: whether the card had no other process before the run, and has none now. */
bool nvml_is_alone(const struct nvml *nvml, const struct gpu *gpu);

#endif
