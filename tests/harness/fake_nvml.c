#include "fake_nvml.h"

#include <string.h>

struct fake_nvml fake_nvml;

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device)
{
    *device = &fake_nvml;
    return strcmp(address, "0000:17:00.0") == 0 ? 0 : 6;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons)
{
    (void)device;
    *reasons = fake_nvml.throttle_reasons;
    return fake_nvml.refusal;
}

static int list_processes(unsigned running, unsigned *count, void *entries)
{
    int code = running > *count ? 7 : 0;

    memset(entries, 0, (size_t)*count * 24);
    *count = running;
    return fake_nvml.refusal ? fake_nvml.refusal : code;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, void *entries)
{
    (void)device;
    return list_processes(fake_nvml.processes, count, entries);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(void *device, unsigned *count, void *entries)
{
    (void)device;
    return list_processes(fake_nvml.mps_clients, count, entries);
}

int nvmlSystemGetConfComputeState(unsigned state[3])
{
    memcpy(state, (unsigned[]){2, fake_nvml.confidential, 1}, 3 * sizeof *state);
    return fake_nvml.refusal;
}

#define NUMBER(name, answer)                                                                                           \
    int name(void *device, unsigned *value)                                                                            \
    {                                                                                                                  \
        (void)device;                                                                                                  \
        *value = (answer);                                                                                             \
        return fake_nvml.refusal;                                                                                      \
    }

NUMBER(nvmlDeviceGetCurrPcieLinkGeneration, fake_nvml.generation)
NUMBER(nvmlDeviceGetCurrPcieLinkWidth, fake_nvml.lanes)
NUMBER(nvmlDeviceGetMaxPcieLinkGeneration, 5)
NUMBER(nvmlDeviceGetMaxPcieLinkWidth, 16)
NUMBER(nvmlDeviceGetPcieReplayCounter, fake_nvml.replays)

int nvmlDeviceGetTotalEccErrors(void *device, int uncorrected, int lifetime, unsigned long long *count)
{
    (void)device;
    *count = lifetime ? 1000 : uncorrected ? 0 : fake_nvml.corrected;
    return fake_nvml.refusal;
}

int nvmlDeviceGetRemappedRows(void *device, unsigned *correctable, unsigned *uncorrectable, unsigned *pending,
                              unsigned *failed)
{
    (void)device;
    *correctable = 1;
    *uncorrectable = 2;
    *pending = fake_nvml.remap_pending;
    *failed = fake_nvml.remap_failed;
    return fake_nvml.refusal;
}
