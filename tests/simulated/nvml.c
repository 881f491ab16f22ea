/* The simulated NVML. A new query is a key in description.def, a function here, and a row in the table at the end. */
#include "nvml.h"

#include <stdio.h>
#include <string.h>

#include "base/support/common.h"
#include "base/support/text.h"
#include "devices.h"
#include "shared.h"

enum { SUCCESS = 0, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7, PROCESS_BYTES = 24 };

/* A device's handle is its description. */
typedef const struct description *device;

#define ANSWERED(gpu) ((int)(gpu)->nvml)
#define COUNTER(gpu, name) ((gpu)->name + (shared->measured[(gpu)-described] ? (gpu)->name##_change : 0))

/* A query that gives one number. */
#define QUERY(name, type, answer)                                                                                      \
    static int name(device gpu, type *value) /* NOLINT(bugprone-macro-parentheses) */                                  \
    {                                                                                                                  \
        *value = (type)(answer);                                                                                       \
        return ANSWERED(gpu);                                                                                          \
    }

QUERY(nvmlDeviceGetCurrPcieLinkGeneration, unsigned, gpu->generation)
QUERY(nvmlDeviceGetCurrPcieLinkWidth, unsigned, gpu->lanes)
QUERY(nvmlDeviceGetMaxPcieLinkGeneration, unsigned, gpu->max_generation)
QUERY(nvmlDeviceGetMaxPcieLinkWidth, unsigned, gpu->max_lanes)
QUERY(nvmlDeviceGetEnforcedPowerLimit, unsigned, gpu->power_limit * 1000)
QUERY(nvmlDeviceGetPcieReplayCounter, unsigned, COUNTER(gpu, pcie_replays))
QUERY(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long, gpu->throttle)

static int nvmlInit_v2(void)
{
    return SUCCESS;
}

static int nvmlShutdown(void)
{
    return SUCCESS;
}

static int nvmlDeviceGetHandleByPciBusId_v2(const char *asked, device *gpu)
{
    char address[32];

    for (int ordinal = 0; ordinal < NODE.gpus; ordinal++) {
        cuDeviceGetPCIBusId(address, sizeof address, ordinal);
        *gpu = &described[ordinal];
        if (same_string(asked, address))
            return SUCCESS;
    }
    return NOT_FOUND;
}

static int nvmlDeviceGetClockInfo(device gpu, int clock, unsigned *megahertz)
{
    *megahertz = (unsigned)gpu->loaded_clock;
    return ANSWERED(gpu);
}

static int nvmlDeviceGetVbiosVersion(device gpu, char *version, unsigned capacity)
{
    snprintf(version, capacity, "%s", gpu->vbios);
    return ANSWERED(gpu);
}

static int nvmlDeviceGetMigMode(device gpu, unsigned *current, unsigned *pending)
{
    *current = *pending = (unsigned)gpu->mig;
    return ANSWERED(gpu);
}

static int nvmlDeviceGetTotalEccErrors(device gpu, int uncorrected, int lifetime, unsigned long long *count)
{
    *count = (unsigned long long)(uncorrected ? COUNTER(gpu, ecc_uncorrected) : COUNTER(gpu, ecc_corrected));
    *count += (unsigned long long)(!lifetime     ? 0
                                   : uncorrected ? gpu->ecc_uncorrected_earlier
                                                 : gpu->ecc_corrected_earlier);
    return ANSWERED(gpu);
}

/* The rows are split between the two causes. */
static int nvmlDeviceGetRemappedRows(device gpu, unsigned *correctable, unsigned *uncorrectable, unsigned *pending,
                                     unsigned *failed)
{
    *uncorrectable = (unsigned)COUNTER(gpu, remapped_rows) / 2;
    *correctable = (unsigned)COUNTER(gpu, remapped_rows) - *uncorrectable;
    *pending = (unsigned)gpu->remap_pending;
    *failed = (unsigned)gpu->remap_failed;
    return ANSWERED(gpu);
}

static int list_processes(device gpu, double running, unsigned *count, void *entries)
{
    int code = running > *count ? INSUFFICIENT_SIZE : SUCCESS;

    memset(entries, 0, (size_t)*count * PROCESS_BYTES);
    *count = (unsigned)running;
    return ANSWERED(gpu) ? ANSWERED(gpu) : code;
}

static int nvmlDeviceGetComputeRunningProcesses_v3(device gpu, unsigned *count, void *entries)
{
    return list_processes(gpu, gpu->other_processes + (contexts[gpu - described].retained > 0), count, entries);
}

static int nvmlDeviceGetMPSComputeRunningProcesses_v3(device gpu, unsigned *count, void *entries)
{
    return list_processes(gpu, gpu->mps_clients, count, entries);
}

static int nvmlSystemGetConfComputeState(unsigned state[3])
{
    memcpy(state, (unsigned[]){2, (unsigned)NODE.confidential, 1}, 3 * sizeof *state);
    return ANSWERED(&NODE);
}

#define ROW(name)                                                                                                      \
    {                                                                                                                  \
#name, (void *)(name)                                                                                          \
    }

static const struct function {
    const char *name;
    void *address;
} functions[] = {
    ROW(nvmlDeviceGetClockInfo),
    ROW(nvmlDeviceGetComputeRunningProcesses_v3),
    ROW(nvmlDeviceGetCurrPcieLinkGeneration),
    ROW(nvmlDeviceGetCurrPcieLinkWidth),
    ROW(nvmlDeviceGetCurrentClocksThrottleReasons),
    ROW(nvmlDeviceGetEnforcedPowerLimit),
    ROW(nvmlDeviceGetHandleByPciBusId_v2),
    ROW(nvmlDeviceGetMPSComputeRunningProcesses_v3),
    ROW(nvmlDeviceGetMaxPcieLinkGeneration),
    ROW(nvmlDeviceGetMaxPcieLinkWidth),
    ROW(nvmlDeviceGetMigMode),
    ROW(nvmlDeviceGetPcieReplayCounter),
    ROW(nvmlDeviceGetRemappedRows),
    ROW(nvmlDeviceGetTotalEccErrors),
    ROW(nvmlDeviceGetVbiosVersion),
    ROW(nvmlInit_v2),
    ROW(nvmlShutdown),
    ROW(nvmlSystemGetConfComputeState),
};

void *nvml_function_named(const char *name)
{
    FOR_EACH (const struct function, function, functions, COUNT_OF(functions))
        if (same_string(function->name, name))
            return function->address;
    return NULL;
}
