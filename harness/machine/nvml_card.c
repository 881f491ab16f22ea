/* What a card is, and what it has recorded of its own faults. */
#include <math.h>

#include "base/support/text.h"
#include "harness/machine/nvml.h"
#include "harness/machine/nvml_calls.h"

enum { ECC_CORRECTED, ECC_UNCORRECTED };
enum { SINCE_DRIVER_LOAD, SINCE_MANUFACTURE };
enum { CLOCK_SM = 1, SENSOR_GPU = 0 };
enum {
    FIELD_RETIRED_FOR_CORRECTED = 29,
    FIELD_RETIRED_FOR_UNCORRECTED = 30,
    FIELD_RETIREMENT_PENDING = 31,
    FIELD_MEMORY_TEMPERATURE = 82,
    FIELD_RECOVERY_ACTION = 230,
};

struct remaps {
    unsigned correctable, uncorrectable, pending, failed;
};

static bool query_remaps(const struct nvml *nvml, struct remaps *remaps)
{
    int (*get)(void *, unsigned *, unsigned *, unsigned *, unsigned *) =
        NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetRemappedRows", unsigned *, unsigned *, unsigned *, unsigned *);

    return get && get(nvml->device, &remaps->correctable, &remaps->uncorrectable, &remaps->pending, &remaps->failed) ==
                      NVML_OK;
}

static double count_ecc_errors(const struct nvml *nvml, int sort, int since)
{
    int (*get)(void *, int, int, unsigned long long *) =
        NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetTotalEccErrors", int, int, unsigned long long *);
    unsigned long long count;

    return get && get(nvml->device, sort, since, &count) == NVML_OK ? (double)count : NAN;
}

static double count_replays(const struct nvml *nvml)
{
    int (*get)(void *, unsigned *) = NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetPcieReplayCounter", unsigned *);
    unsigned count;

    return get && get(nvml->device, &count) == NVML_OK ? (double)count : NAN;
}

static double count_banks_without_spares(const struct nvml *nvml)
{
    struct {
        unsigned all_spares, most, some, few, none;
    } banks;
    int (*get)(void *, void *) = NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetRowRemapperHistogram", void *);

    return get && get(nvml->device, &banks) == NVML_OK ? (double)banks.none : NAN;
}

struct gpu_readings nvml_read(const struct nvml *nvml)
{
    struct remaps remaps;

    return (struct gpu_readings){
        .counts =
            {
                [COUNTER_ECC_CORRECTED] = count_ecc_errors(nvml, ECC_CORRECTED, SINCE_DRIVER_LOAD),
                [COUNTER_ECC_UNCORRECTED] = count_ecc_errors(nvml, ECC_UNCORRECTED, SINCE_DRIVER_LOAD),
                [COUNTER_LIFETIME_CORRECTED] = count_ecc_errors(nvml, ECC_CORRECTED, SINCE_MANUFACTURE),
                [COUNTER_LIFETIME_UNCORRECTED] = count_ecc_errors(nvml, ECC_UNCORRECTED, SINCE_MANUFACTURE),
                [COUNTER_REMAPPED_ROWS] =
                    query_remaps(nvml, &remaps) ? (double)remaps.correctable + remaps.uncorrectable : NAN,
                [COUNTER_EXHAUSTED_BANKS] = count_banks_without_spares(nvml),
                [COUNTER_RETIRED_PAGES] = nvml_field(nvml, FIELD_RETIRED_FOR_CORRECTED, 0) +
                                          nvml_field(nvml, FIELD_RETIRED_FOR_UNCORRECTED, 0),
                [COUNTER_PCIE_REPLAYS] = count_replays(nvml),
            },
        .celsius = nvml_number_for(nvml, "nvmlDeviceGetTemperature", SENSOR_GPU),
        .memory_celsius = nvml_field(nvml, FIELD_MEMORY_TEMPERATURE, 0),
    };
}

static void query_text(const struct nvml *nvml, const char *function, char *text, unsigned capacity)
{
    int (*get)(void *, char *, unsigned) = NVML_DEVICE_FUNCTION(nvml, function, char *, unsigned);

    if (!get || get(nvml->device, text, capacity) != NVML_OK)
        *text = '\0';
}

static void describe_repairs(const struct nvml *nvml, struct gpu *gpu)
{
    static const char *const actions[] = {"no action", "reset", "reboot", "drain peers", "drain and reset"};
    double action = nvml_field(nvml, FIELD_RECOVERY_ACTION, 0), pending = nvml_field(nvml, FIELD_RETIREMENT_PENDING, 0);
    struct remaps remaps;

    if (query_remaps(nvml, &remaps))
        SET_STRING(gpu->row_remap, remaps.failed ? "failed" : remaps.pending ? "pending" : "settled");
    if (!isnan(pending))
        SET_STRING(gpu->page_retirement, pending > 0 ? "pending" : "settled");
    if (action >= 0 && (size_t)action < COUNT_OF(actions))
        SET_STRING(gpu->recovery_action, actions[(size_t)action]);
    else if (action >= 0)
        FORMAT_STRING(gpu->recovery_action, "action %.0f", action);
}

void nvml_describe(const struct nvml *nvml, struct gpu *gpu)
{
    gpu->mig |= nvml_is_in_mig_mode(nvml);
    query_text(nvml, "nvmlDeviceGetVbiosVersion", gpu->vbios, sizeof gpu->vbios);
    query_text(nvml, "nvmlDeviceGetSerial", gpu->serial, sizeof gpu->serial);
    gpu->power_limit_watts = nvml_number(nvml, "nvmlDeviceGetEnforcedPowerLimit") / 1000.0;
    gpu->default_power_limit_watts = nvml_number(nvml, "nvmlDeviceGetPowerManagementDefaultLimit") / 1000.0;
    describe_repairs(nvml, gpu);
}

double nvml_sm_megahertz(const struct nvml *nvml)
{
    return fmax(0, nvml_number_for(nvml, "nvmlDeviceGetClockInfo", CLOCK_SM));
}
