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

int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, void *entries)
{
    int code = fake_nvml.processes > *count ? 7 : 0;

    (void)device;
    (void)entries;
    *count = fake_nvml.processes;
    return fake_nvml.refusal ? fake_nvml.refusal : code;
}
