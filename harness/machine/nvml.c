/* Opens NVML, and asks what concerns the whole node. */
#include "harness/machine/nvml.h"

#include <math.h>
#include <stdlib.h>

#include "harness/machine/nvml_calls.h"

struct nvml nvml_for_address(const struct nvml *nvml, const char *pci_address)
{
    int (*find)(const char *, void **) = NVML_FUNCTION(nvml, "nvmlDeviceGetHandleByPciBusId_v2", const char *, void **);
    struct nvml found = *nvml;

    if (!find || find(pci_address, &found.device) != NVML_OK)
        found.device = NULL;
    return found;
}

struct nvml *nvml_open(const struct gpu *gpu)
{
    const struct nvml found = {
        .library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL), .is_slice = gpu->mig, .under_mps = gpu->mps};

    if (!found.library)
        return NULL;

    int (*initialise)(void) = NVML_FUNCTION(&found, "nvmlInit_v2", void);
    struct nvml *nvml = malloc(sizeof *nvml);

    if (!nvml || !initialise || initialise() != NVML_OK) {
        free(nvml);
        dlclose(found.library);
        return NULL;
    }
    *nvml = nvml_for_address(&found, gpu->pci_address);
    return nvml;
}

void nvml_close(struct nvml *nvml)
{
    int (*shut_down)(void) = nvml ? NVML_FUNCTION(nvml, "nvmlShutdown", void) : NULL;

    if (shut_down)
        shut_down();
    free(nvml);
}

unsigned nvml_number(const struct nvml *nvml, const char *function)
{
    int (*get)(void *, unsigned *) = NVML_DEVICE_FUNCTION(nvml, function, unsigned *);
    unsigned value;

    return get && get(nvml->device, &value) == NVML_OK ? value : 0;
}

double nvml_number_for(const struct nvml *nvml, const char *function, unsigned choice)
{
    int (*get)(void *, unsigned, unsigned *) = NVML_DEVICE_FUNCTION(nvml, function, unsigned, unsigned *);
    unsigned value;

    return get && get(nvml->device, choice, &value) == NVML_OK ? (double)value : NAN;
}

double nvml_field(const struct nvml *nvml, unsigned field, unsigned scope)
{
    enum { DOUBLE, UNSIGNED_INT, UNSIGNED_LONG, UNSIGNED_LONG_LONG, SIGNED_LONG_LONG, SIGNED_INT, UNSIGNED_SHORT };
    struct {
        unsigned field, scope;
        long long timestamp, latency;
        int type, result;
        union {
            double real;
            long long wide;
            int middle;
            unsigned short narrow;
        };
    } answer = {.field = field, .scope = scope};
    int (*get)(void *, int, void *) = NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetFieldValues", int, void *);

    if (!get || get(nvml->device, 1, &answer) != NVML_OK || answer.result != NVML_OK)
        return NAN;
    if (answer.type == UNSIGNED_INT || answer.type == SIGNED_INT)
        return answer.middle;
    if (answer.type == UNSIGNED_SHORT)
        return answer.narrow;
    return answer.type == DOUBLE ? answer.real : (double)answer.wide;
}

bool nvml_is_in_mig_mode(const struct nvml *nvml)
{
    int (*get)(void *, unsigned *, unsigned *) =
        NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetMigMode", unsigned *, unsigned *);
    unsigned current, pending;

    return get && get(nvml->device, &current, &pending) == NVML_OK && current;
}

bool nvml_has_lost_gpu(const struct nvml *nvml)
{
    int (*get)(void *, unsigned *) = NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetCurrPcieLinkWidth", unsigned *);
    unsigned lanes;

    return get && get(nvml->device, &lanes) == NVML_GPU_IS_LOST;
}

void nvml_count_gpus(const struct nvml *nvml, struct gpu_census *census)
{
    int (*count)(unsigned *) = nvml ? NVML_FUNCTION(nvml, "nvmlDeviceGetCount_v2", unsigned *) : NULL;
    int (*find)(unsigned, void **) =
        nvml ? NVML_FUNCTION(nvml, "nvmlDeviceGetHandleByIndex_v2", unsigned, void **) : NULL;
    unsigned total = 0;

    census->nvml_counted = count && find && count(&total) == NVML_OK;
    census->listed = census->answering = 0;
    for (unsigned i = 0; census->nvml_counted && i < total; i++) {
        struct nvml other = {.library = nvml->library};
        int result = find(i, &other.device);

        census->listed += result != NVML_NO_PERMISSION;
        if (result == NVML_OK && !nvml_has_lost_gpu(&other)) {
            census->answering++;
            census->has_mig |= nvml_is_in_mig_mode(&other);
        }
    }
}

bool nvml_is_confidential(const struct nvml *nvml)
{
    enum { FEATURE_ENABLED = 1, PROTECTED_PCIE = 1, VERSION_1 = 1 << 24 };
    struct {
        unsigned environment, feature, developer_tools;
    } state;
    struct {
        unsigned version, environment, feature, developer_tools, multi_gpu_mode;
    } settings = {.version = VERSION_1 | sizeof settings};
    int (*get_state)(void *) = nvml ? NVML_FUNCTION(nvml, "nvmlSystemGetConfComputeState", void *) : NULL;
    int (*get_settings)(void *) = nvml ? NVML_FUNCTION(nvml, "nvmlSystemGetConfComputeSettings", void *) : NULL;

    return (get_state && get_state(&state) == NVML_OK && state.feature == FEATURE_ENABLED) ||
           (get_settings && get_settings(&settings) == NVML_OK && settings.multi_gpu_mode == PROTECTED_PCIE);
}
