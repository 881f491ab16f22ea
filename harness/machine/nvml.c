#include "harness/machine/nvml.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/text.h"

/* Not every toolkit ships nvml.h, so the few signatures and constants in use are declared here. */
enum { NVML_OK = 0, NVML_BUFFER_TOO_SMALL = 7 };
enum { NVML_CORRECTED = 0, NVML_UNCORRECTED = 1, NVML_SINCE_DRIVER_LOAD = 0 };
enum { NVML_FEATURE_ENABLED = 1 };

struct nvml {
    void *library, *device;
    bool is_slice; /* the processes of other MIG slices do not disturb it */
    bool under_mps;
};

static const struct {
    unsigned long long bit;
    const char *name;
    bool disturbs;
} throttle_reasons[] = {
    {0x04, "power-cap", false},       {0x08, "hardware-slowdown", true}, {0x20, "software-thermal", true},
    {0x40, "hardware-thermal", true}, {0x80, "power-brake", true},
};

#define FIND(nvml, name, ...) ((int (*)(__VA_ARGS__))dlsym((nvml)->library, name))

struct nvml *nvml_open(const struct gpu *gpu)
{
    struct nvml found = {
        .library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL), .is_slice = gpu->mig, .under_mps = gpu->mps};

    if (!found.library)
        return NULL;

    int (*initialise)(void) = FIND(&found, "nvmlInit_v2", void);
    int (*by_address)(const char *, void **) = FIND(&found, "nvmlDeviceGetHandleByPciBusId_v2", const char *, void **);
    struct nvml *nvml = malloc(sizeof *nvml);

    if (!nvml || !initialise || !by_address || initialise() != NVML_OK) {
        free(nvml);
        dlclose(found.library);
        return NULL;
    }
    *nvml = found;
    if (by_address(gpu->pci_address, &nvml->device) == NVML_OK)
        return nvml;
    nvml_close(nvml);
    return NULL;
}

void nvml_close(struct nvml *nvml)
{
    int (*shut_down)(void) = nvml ? FIND(nvml, "nvmlShutdown", void) : NULL;

    if (shut_down)
        shut_down();
    free(nvml);
}

/* 0 if refused. */
static unsigned query(const struct nvml *nvml, const char *name)
{
    int (*get)(void *, unsigned *) = FIND(nvml, name, void *, unsigned *);
    unsigned value;

    return get && get(nvml->device, &value) == NVML_OK ? value : 0;
}

static bool query_throttling(const struct nvml *nvml, unsigned long long *bits)
{
    int (*get)(void *, unsigned long long *) =
        FIND(nvml, "nvmlDeviceGetCurrentClocksThrottleReasons", void *, unsigned long long *);

    return get && get(nvml->device, bits) == NVML_OK;
}

static void name_throttling(unsigned long long bits, struct gpu *gpu)
{
    struct text names = {0};

    for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++)
        if (bits & throttle_reasons[i].bit)
            text_printf(&names, "%s%s", names.length ? " " : "", throttle_reasons[i].name);
    SET_STRING(gpu->throttle_reasons, names.length ? text_string(&names) : "not throttled");
    text_free(&names);
}

struct remaps {
    unsigned correctable, uncorrectable, pending, failed;
};

static bool query_remaps(const struct nvml *nvml, struct remaps *remaps)
{
    int (*get)(void *, unsigned *, unsigned *, unsigned *, unsigned *) =
        FIND(nvml, "nvmlDeviceGetRemappedRows", void *, unsigned *, unsigned *, unsigned *, unsigned *);

    return get && get(nvml->device, &remaps->correctable, &remaps->uncorrectable, &remaps->pending, &remaps->failed) ==
                      NVML_OK;
}

static double query_ecc(const struct nvml *nvml, int sort)
{
    int (*get)(void *, int, int, unsigned long long *) =
        FIND(nvml, "nvmlDeviceGetTotalEccErrors", void *, int, int, unsigned long long *);
    unsigned long long count;

    return get && get(nvml->device, sort, NVML_SINCE_DRIVER_LOAD, &count) == NVML_OK ? (double)count : NAN;
}

struct fault_counts nvml_count_faults(const struct nvml *nvml)
{
    struct fault_counts counts;
    struct remaps remaps;
    unsigned replays;

    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        counts.of[counter] = NAN;
    if (!nvml)
        return counts;

    int (*get_replays)(void *, unsigned *) = FIND(nvml, "nvmlDeviceGetPcieReplayCounter", void *, unsigned *);

    counts.of[COUNTER_ECC_CORRECTED] = query_ecc(nvml, NVML_CORRECTED);
    counts.of[COUNTER_ECC_UNCORRECTED] = query_ecc(nvml, NVML_UNCORRECTED);
    if (query_remaps(nvml, &remaps))
        counts.of[COUNTER_REMAPPED_ROWS] = (double)remaps.correctable + remaps.uncorrectable;
    if (get_replays && get_replays(nvml->device, &replays) == NVML_OK)
        counts.of[COUNTER_PCIE_REPLAYS] = replays;
    return counts;
}

void nvml_describe(const struct nvml *nvml, struct gpu *gpu)
{
    gpu->faults = nvml_count_faults(nvml);
    if (!nvml)
        return;

    int (*mig_mode)(void *, unsigned *, unsigned *) =
        FIND(nvml, "nvmlDeviceGetMigMode", void *, unsigned *, unsigned *);
    int (*get_vbios)(void *, char *, unsigned) = FIND(nvml, "nvmlDeviceGetVbiosVersion", void *, char *, unsigned);
    unsigned current, pending;
    unsigned long long bits;
    struct remaps remaps;

    if (mig_mode && mig_mode(nvml->device, &current, &pending) == NVML_OK && current)
        gpu->mig = true;
    if (!get_vbios || get_vbios(nvml->device, gpu->vbios, sizeof gpu->vbios) != NVML_OK)
        gpu->vbios[0] = '\0';
    if (query_remaps(nvml, &remaps))
        SET_STRING(gpu->row_remap, remaps.failed ? "failed" : remaps.pending ? "pending" : "settled");
    gpu->power_limit_watts = query(nvml, "nvmlDeviceGetEnforcedPowerLimit") / 1000.0;
    if (query_throttling(nvml, &bits))
        name_throttling(bits, gpu);
}

bool nvml_is_confidential(const struct nvml *nvml)
{
    struct {
        unsigned environment, feature, developer_tools;
    } state;
    int (*get)(void *) = nvml ? FIND(nvml, "nvmlSystemGetConfComputeState", void *) : NULL;

    return get && get(&state) == NVML_OK && state.feature == NVML_FEATURE_ENABLED;
}

bool nvml_describe_link(const struct nvml *nvml, struct gpu *gpu)
{
    if (!nvml)
        return false;

    unsigned generation = query(nvml, "nvmlDeviceGetCurrPcieLinkGeneration");
    unsigned lanes = query(nvml, "nvmlDeviceGetCurrPcieLinkWidth");
    unsigned best_generation = query(nvml, "nvmlDeviceGetMaxPcieLinkGeneration");
    unsigned most_lanes = query(nvml, "nvmlDeviceGetMaxPcieLinkWidth");

    if (generation && lanes)
        FORMAT_STRING(gpu->pci_link, "gen%u x%u", generation, lanes);
    if (best_generation && most_lanes)
        FORMAT_STRING(gpu->pci_link_max, "gen%u x%u", best_generation, most_lanes);
    return generation && lanes && (generation < best_generation || lanes < most_lanes);
}

/* Processes are counted, not identified: inside a container their ids are not ours. */
static bool lists_more_than(const struct nvml *nvml, const char *name, unsigned count)
{
    int (*list)(void *, unsigned *, void *) = FIND(nvml, name, void *, unsigned *, void *);
    unsigned long long entries[32];

    return list && list(nvml->device, &count, entries) == NVML_BUFFER_TOO_SMALL;
}

/* The MPS server is a compute process too. */
static bool has_other_process(const struct nvml *nvml, unsigned own)
{
    return lists_more_than(nvml, "nvmlDeviceGetComputeRunningProcesses_v3", nvml->under_mps ? 2 : own) ||
           (nvml->under_mps && lists_more_than(nvml, "nvmlDeviceGetMPSComputeRunningProcesses_v3", own));
}

struct disturbance nvml_disturbance(const struct nvml *nvml, bool has_partner)
{
    struct disturbance disturbance = {.shared_gpu =
                                          nvml && !nvml->is_slice && has_other_process(nvml, has_partner ? 2 : 1)};
    unsigned long long bits;

    if (nvml && query_throttling(nvml, &bits))
        for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++)
            disturbance.throttled |= throttle_reasons[i].disturbs && (bits & throttle_reasons[i].bit);
    return disturbance;
}
