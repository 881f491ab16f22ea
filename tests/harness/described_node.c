/*
 * Linked with --wrap into the real program: a node with three GPUs. The one that UNUSABLE numbers gives no context,
 * and the one that WEARING numbers corrects ECC errors during a run.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/support/text.h"
#include "harness/machine/gpu.h"

static bool is_named(const struct gpu *gpu, const char *variable)
{
    const char *setting = getenv(variable);

    return setting && strtol(setting, NULL, 10) == gpu->ordinal;
}

void __wrap_gpu_identify(struct gpu_choice choice, struct gpu *gpu)
{
    *gpu = (struct gpu){GPU_READY,  .ordinal = choice.ordinal, .count = 3,
                        .peer = -1, .host_numa_id = -1,        .name = "Made-up GPU"};
    FORMAT_STRING(gpu->uuid, "GPU-%d", gpu->ordinal);
    FORMAT_STRING(gpu->pci_address, "0000:%d0:00.0", gpu->ordinal);
}

void __wrap_gpu_describe(struct gpu *gpu)
{
    if (is_named(gpu, "UNUSABLE")) {
        gpu->state = GPU_UNUSABLE;
        SET_STRING(gpu->reason, "the GPU is unusable: it fell off the bus");
    }
}

void __wrap_gpu_watch(struct gpu *gpu)
{
    static int readings;

    gpu->readings.counts[COUNTER_ECC_CORRECTED] = readings++ && is_named(gpu, "WEARING") ? 47 : 40;
}
