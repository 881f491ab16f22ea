/* The simulated NVML. A new query is a key in description.def, a function here, and a row in the table at the end. */
#include "nvml.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/support/common.h"
#include "base/support/text.h"
#include "devices.h"
#include "shared.h"

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7, GPU_IS_LOST = 15 };
enum { FIRST_PROCESS = 4001, COHERENT_LINKS = 10 };

/* A device's handle is its description. */
typedef const struct description *device;

#define ANSWERED(gpu) ((gpu)->lost || shared->fallen[(gpu)-described] ? GPU_IS_LOST : (int)(gpu)->nvml)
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
QUERY(nvmlDeviceGetPowerManagementDefaultLimit, unsigned, gpu->default_power_limit * 1000)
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
        if (same_string(asked, address) && !(*gpu)->absent)
            return SUCCESS;
    }
    return NOT_FOUND;
}

static int nvmlDeviceGetHandleByIndex_v2(unsigned index, device *gpu)
{
    for (*gpu = described; *gpu < &described[(int)NODE.gpus]; ++*gpu)
        if (!(*gpu)->absent && index-- == 0)
            return SUCCESS;
    return NOT_FOUND;
}

static int nvmlDeviceGetCount_v2(unsigned *count)
{
    device gpu;

    for (*count = 0; nvmlDeviceGetHandleByIndex_v2(*count, &gpu) == SUCCESS;)
        ++*count;
    return SUCCESS;
}

static int nvmlDeviceGetTemperature(device gpu, int sensor, unsigned *celsius)
{
    *celsius = (unsigned)gpu->temperature;
    return ANSWERED(gpu);
}

static int nvmlDeviceGetSerial(device gpu, char *serial, unsigned capacity)
{
    snprintf(serial, capacity, "%s", gpu->serial);
    return ANSWERED(gpu);
}

static int nvmlDeviceGetRowRemapperHistogram(device gpu, unsigned banks[5])
{
    memcpy(banks, (unsigned[]){2560, 0, 0, 0, (unsigned)gpu->exhausted_banks}, 5 * sizeof *banks);
    return ANSWERED(gpu);
}

/* The first links are those that are down. */
static int nvmlDeviceGetNvLinkState(device gpu, unsigned link, unsigned *up)
{
    *up = link >= gpu->nvlinks_down;
    return link < gpu->nvlinks ? ANSWERED(gpu) : NOT_SUPPORTED;
}

static int nvmlDeviceGetNvLinkRemoteDeviceType(device gpu, unsigned link, unsigned *type)
{
    *type = gpu->nvswitch ? 2 : 0;
    return ANSWERED(gpu);
}

struct pci_info {
    char short_address[16];
    unsigned numbers[5];
    char address[32];
};

static int nvmlDeviceGetNvLinkRemotePciInfo_v2(device gpu, unsigned link, struct pci_info *far_end)
{
    FORMAT_STRING(far_end->address, "0000:%X0:00.0", gpu->slot ^ 1);
    return gpu->nvswitch ? NOT_SUPPORTED : ANSWERED(gpu);
}

/* By the numbers of nvml.h. NAN for one that the card lacks. */
static double field_of(device gpu, unsigned field)
{
    /* clang-format off */
    switch (field) {
    case 29: return gpu->retired_pages;
    case 30: return gpu->retired_pages >= 0 ? 0 : NAN;
    case 31: return gpu->retired_pages >= 0 || gpu->retirement_pending ? gpu->retirement_pending : NAN;
    case 82: return gpu->memory_temperature;
    case 90: return NVLINK_RATE * 1e3;
    case 91: return gpu->nvlinks;
    case 170: return gpu->coherent_link > 0 ? COHERENT_LINKS : 0;
    case 172: return gpu->coherent_link / COHERENT_LINKS * 1e3;
    case 230: return gpu->recovery_action;
    default: return NAN;
    }
    /* clang-format on */
}

struct field_value {
    unsigned field, scope;
    long long timestamp, latency;
    int type, result;
    unsigned long long value;
};

static int nvmlDeviceGetFieldValues(device gpu, int count, struct field_value *values)
{
    enum { UNSIGNED_LONG_LONG = 3 };

    FOR_EACH (struct field_value, answer, values, (size_t)count) {
        double value = field_of(gpu, answer->field);

        answer->type = UNSIGNED_LONG_LONG;
        answer->result = isnan(value) ? NOT_SUPPORTED : SUCCESS;
        answer->value = isnan(value) ? 0 : (unsigned long long)llround(value);
    }
    return ANSWERED(gpu);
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

struct process {
    unsigned id;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

static int list_processes(device gpu, double running, double bytes, unsigned *count, struct process *processes)
{
    int code = running > *count ? INSUFFICIENT_SIZE : SUCCESS;

    *count = (unsigned)running;
    for (unsigned i = 0; code == SUCCESS && i < *count; i++)
        processes[i] = (struct process){FIRST_PROCESS + i, (unsigned long long)(bytes / running)};
    return ANSWERED(gpu) ? ANSWERED(gpu) : code;
}

static int nvmlDeviceGetComputeRunningProcesses_v3(device gpu, unsigned *count, struct process *processes)
{
    double running = gpu->other_processes + shared_count_users((int)(gpu - described));

    return list_processes(gpu, running, gpu->taken_gib * GIB, count, processes);
}

static int nvmlDeviceGetGraphicsRunningProcesses_v3(device gpu, unsigned *count, struct process *processes)
{
    return list_processes(gpu, gpu->display_mib > 0, gpu->display_mib * MIB, count, processes);
}

static int nvmlDeviceGetMPSComputeRunningProcesses_v3(device gpu, unsigned *count, struct process *processes)
{
    return list_processes(gpu, gpu->mps_clients, 0, count, processes);
}

/* After the struct's version come the total, the reserved, the free and the used bytes. */
static int nvmlDeviceGetMemoryInfo_v2(device gpu, unsigned long long memory[5])
{
    memory[4] = (unsigned long long)(gpu->taken_gib * GIB);
    return ANSWERED(gpu);
}

static int nvmlSystemGetConfComputeState(unsigned state[3])
{
    memcpy(state, (unsigned[]){2, NODE.confidential == 1, 1}, 3 * sizeof *state);
    return (int)NODE.nvml;
}

static int nvmlSystemGetConfComputeSettings(unsigned settings[5])
{
    settings[4] = NODE.confidential == 2;
    return (int)NODE.nvml;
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
    ROW(nvmlDeviceGetCount_v2),
    ROW(nvmlDeviceGetCurrPcieLinkGeneration),
    ROW(nvmlDeviceGetCurrPcieLinkWidth),
    ROW(nvmlDeviceGetCurrentClocksThrottleReasons),
    ROW(nvmlDeviceGetEnforcedPowerLimit),
    ROW(nvmlDeviceGetFieldValues),
    ROW(nvmlDeviceGetGraphicsRunningProcesses_v3),
    ROW(nvmlDeviceGetHandleByIndex_v2),
    ROW(nvmlDeviceGetHandleByPciBusId_v2),
    ROW(nvmlDeviceGetMPSComputeRunningProcesses_v3),
    ROW(nvmlDeviceGetMaxPcieLinkGeneration),
    ROW(nvmlDeviceGetMaxPcieLinkWidth),
    ROW(nvmlDeviceGetMemoryInfo_v2),
    ROW(nvmlDeviceGetMigMode),
    ROW(nvmlDeviceGetNvLinkRemoteDeviceType),
    ROW(nvmlDeviceGetNvLinkRemotePciInfo_v2),
    ROW(nvmlDeviceGetNvLinkState),
    ROW(nvmlDeviceGetPcieReplayCounter),
    ROW(nvmlDeviceGetPowerManagementDefaultLimit),
    ROW(nvmlDeviceGetRemappedRows),
    ROW(nvmlDeviceGetRowRemapperHistogram),
    ROW(nvmlDeviceGetSerial),
    ROW(nvmlDeviceGetTemperature),
    ROW(nvmlDeviceGetTotalEccErrors),
    ROW(nvmlDeviceGetVbiosVersion),
    ROW(nvmlInit_v2),
    ROW(nvmlShutdown),
    ROW(nvmlSystemGetConfComputeSettings),
    ROW(nvmlSystemGetConfComputeState),
};

void *nvml_function_named(const char *name)
{
    FOR_EACH (const struct function, function, functions, COUNT_OF(functions))
        if (same_string(function->name, name))
            return function->address;
    return NULL;
}
