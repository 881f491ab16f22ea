/* What slows a card from outside: throttling, and other processes. */
#include <limits.h>
#include <math.h>
#include <unistd.h>

#include "base/support/text.h"
#include "harness/machine/nvml.h"
#include "harness/machine/nvml_calls.h"

#define COMPUTE_PROCESSES "nvmlDeviceGetComputeRunningProcesses_v3"
#define GRAPHICS_PROCESSES "nvmlDeviceGetGraphicsRunningProcesses_v3"

/* A display server holds a few MiB of every card, also of those that show nothing. A desktop holds far more. */
#define DRAWING_BYTES_LEAST (32 * MIB)

enum { HARDWARE_SLOWDOWN = 0x08, SLOWDOWN_SAMPLES = 5, MICROSECONDS_BETWEEN_SAMPLES = 25000 };
enum { PROCESSES_MOST = 128 };

static const struct {
    unsigned long long bit;
    const char *name;
    bool disturbs;
} throttle_reasons[] = {
    {0x04, "power-cap", false},       {HARDWARE_SLOWDOWN, "hardware-slowdown", true},
    {0x20, "software-thermal", true}, {0x40, "hardware-thermal", true},
    {0x80, "power-brake", true},
};

/* The hardware slowdown also shows for a moment while clocks change, so it counts only if it lasts. */
static bool query_throttling(const struct nvml *nvml, unsigned long long *bits)
{
    int (*get)(void *, unsigned long long *) =
        NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetCurrentClocksThrottleReasons", unsigned long long *);
    unsigned long long later;

    if (!get || get(nvml->device, bits) != NVML_OK)
        return false;
    for (int sample = 1; sample < SLOWDOWN_SAMPLES && (*bits & HARDWARE_SLOWDOWN); sample++) {
        usleep(MICROSECONDS_BETWEEN_SAMPLES);
        if (get(nvml->device, &later) == NVML_OK && !(later & HARDWARE_SLOWDOWN))
            *bits ^= HARDWARE_SLOWDOWN;
    }
    return true;
}

void nvml_describe_throttling(const struct nvml *nvml, struct gpu *gpu)
{
    struct text names = {0};
    unsigned long long bits;

    if (!query_throttling(nvml, &bits))
        return;
    for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++)
        if (bits & throttle_reasons[i].bit)
            text_printf(&names, "%s%s", names.length ? " " : "", throttle_reasons[i].name);
    SET_STRING(gpu->throttle_reasons, names.length ? text_string(&names) : "not throttled");
    text_free(&names);
}

struct processes {
    bool known;
    unsigned count; /* if there are more than fit, the items are zero */
    struct process {
        unsigned id;
        unsigned long long bytes; /* ULLONG_MAX if unknown */
        unsigned gpu_instance, compute_instance;
    } items[PROCESSES_MOST];
};

static struct processes list_processes(const struct nvml *nvml, const char *function)
{
    int (*list)(void *, unsigned *, void *) = NVML_DEVICE_FUNCTION(nvml, function, unsigned *, void *);
    struct processes found = {.count = PROCESSES_MOST};
    int result = list ? list(nvml->device, &found.count, found.items) : NVML_NO_PERMISSION;

    if (result == NVML_BUFFER_TOO_SMALL)
        return (struct processes){.known = true, .count = PROCESSES_MOST};
    found.known = result == NVML_OK;
    return found.known ? found : (struct processes){0};
}

static struct processes list_drawing_processes(const struct nvml *nvml)
{
    struct processes all = list_processes(nvml, GRAPHICS_PROCESSES), drawing = {.known = all.known};

    FOR_EACH (const struct process, process, all.items, all.count)
        if (process->bytes >= DRAWING_BYTES_LEAST)
            drawing.items[drawing.count++] = *process;
    return drawing;
}

static void name_processes(const struct processes *processes, struct text *names)
{
    FOR_EACH (const struct process, process, processes->items, processes->count) {
        text_printf(names, "%sprocess %u", names->length ? ", " : "", process->id);
        if (process->bytes != ULLONG_MAX)
            text_printf(names, " (%llu MiB)", process->bytes / MIB);
    }
}

void nvml_describe_users(const struct nvml *nvml, struct gpu *gpu)
{
    if (!nvml || nvml->is_slice)
        return;

    const struct processes computing = list_processes(nvml, COMPUTE_PROCESSES), drawing = list_drawing_processes(nvml);
    struct text names = {0};

    name_processes(&computing, &names);
    name_processes(&drawing, &names);
    if (computing.known)
        SET_STRING(gpu->other_processes, names.length ? text_string(&names) : "nobody");
    text_free(&names);
}

double nvml_used_bytes(const struct nvml *nvml)
{
    struct {
        unsigned version;
        unsigned long long total, reserved, free, used;
    } memory = {.version = sizeof memory | 2 << 24};
    int (*get)(void *, void *) = NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetMemoryInfo_v2", void *);

    return get && get(nvml->device, &memory) == NVML_OK ? (double)memory.used : NAN;
}

/* Processes are counted, since inside a container their ids are not ours. The MPS server is a compute process too. */
static bool has_other_process(const struct nvml *nvml, unsigned own)
{
    return list_processes(nvml, COMPUTE_PROCESSES).count > (nvml->under_mps ? 2 : own) ||
           (nvml->under_mps && list_processes(nvml, "nvmlDeviceGetMPSComputeRunningProcesses_v3").count > own) ||
           list_drawing_processes(nvml).count;
}

struct disturbance nvml_disturbance(const struct nvml *nvml, bool has_partner)
{
    struct disturbance disturbance = {.shared_gpu =
                                          nvml && !nvml->is_slice && has_other_process(nvml, has_partner ? 2 : 1)};
    unsigned long long bits;

    if (query_throttling(nvml, &bits))
        for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++)
            disturbance.throttled |= throttle_reasons[i].disturbs && (bits & throttle_reasons[i].bit);
    return disturbance;
}

bool nvml_is_alone(const struct nvml *nvml, const struct gpu *gpu)
{
    return same_string(gpu->other_processes, "nobody") && !nvml_disturbance(nvml, false).shared_gpu;
}
