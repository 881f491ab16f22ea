#include "harness/machine/gpu.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/files.h"
#include "base/support/text.h"
#include "harness/machine/nvml.h"
#include "harness/machine/release.h"
#include "libmemlens/src/clock.h"
#include "libmemlens/src/l2.h"
#include "libmemlens/src/side_rule.h"

#define SECONDS_TO_WAKE 1.0
#define AWAKE_CLOCK_SHARE 0.9

static void mark_unusable(struct gpu *gpu, const char *call, const char *cause)
{
    char level[32] = "an unknown CUDA version";

    if (gpu->driver_cuda)
        FORMAT_STRING(level, "CUDA %d.%d", gpu->driver_cuda / 1000, gpu->driver_cuda % 1000 / 10);
    gpu->state = GPU_UNUSABLE;
    FORMAT_STRING(gpu->reason, "the GPU is unusable: %s%s%s (driver %s supports %s; the runtime is CUDA %d.%d)", call,
                  *cause ? ": " : "", cause, gpu->driver[0] ? gpu->driver : "of unknown version", level,
                  CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

bool gpu_find_loaded_library(char path[PATH_MAX])
{
    void *handle = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    struct link_map *library;
    char *real =
        handle && dlinfo(handle, RTLD_DI_LINKMAP, (void *)&library) == 0 ? realpath(library->l_name, NULL) : NULL;

    snprintf(path, PATH_MAX, "%s", real ? real : "");
    free(real);
    if (handle)
        dlclose(handle);
    return handle;
}

static void name_driver(const struct driver *driver, struct gpu *gpu)
{
    gpu_find_loaded_library(gpu->library);
    driver->cuDriverGetVersion(&gpu->driver_cuda);
    SET_STRING(gpu->driver, release_of_library(gpu->library).name);
    if (!*gpu->driver && gpu->driver_cuda)
        FORMAT_STRING(gpu->driver, "cuda-%d.%d", gpu->driver_cuda / 1000, gpu->driver_cuda % 1000 / 10);
}

static int attribute_or(int otherwise, CUdevice device, int which)
{
    int value;

    return driver_open()->cuDeviceGetAttribute(&value, (CUdevice_attribute)which, device) ? otherwise : value;
}

#define ATTRIBUTE(name) attribute_or(0, device, CU_DEVICE_ATTRIBUTE_##name)

static void read_attributes(CUdevice device, struct gpu *gpu)
{
    gpu->major = ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR);
    gpu->minor = ATTRIBUTE(COMPUTE_CAPABILITY_MINOR);
    gpu->multiprocessors = ATTRIBUTE(MULTIPROCESSOR_COUNT);
    gpu->threads_per_multiprocessor = ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR);
    gpu->sm_kilohertz = ATTRIBUTE(CLOCK_RATE);
    gpu->memory_kilohertz = ATTRIBUTE(MEMORY_CLOCK_RATE);
    gpu->bus_bits = ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH);
    gpu->l2_bytes = (size_t)ATTRIBUTE(L2_CACHE_SIZE);
    gpu->set_aside_max = (size_t)ATTRIBUTE(MAX_PERSISTING_L2_CACHE_SIZE);
    gpu->window_max = (size_t)ATTRIBUTE(MAX_ACCESS_POLICY_WINDOW_SIZE);
    gpu->l1_bytes = (size_t)ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    gpu->shared_bytes = (size_t)ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK);
    gpu->host_numa_id = attribute_or(-1, device, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID);
    gpu->ecc = ATTRIBUTE(ECC_ENABLED);
    gpu->mps = ATTRIBUTE(MPS_ENABLED);
    gpu->integrated = ATTRIBUTE(INTEGRATED);
    gpu->unified_addressing = ATTRIBUTE(UNIFIED_ADDRESSING);
    gpu->managed = ATTRIBUTE(MANAGED_MEMORY);
    gpu->concurrent_managed = ATTRIBUTE(CONCURRENT_MANAGED_ACCESS);
    gpu->pageable_access = ATTRIBUTE(PAGEABLE_MEMORY_ACCESS);
    gpu->host_page_tables = ATTRIBUTE(PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES);
    gpu->host_native_atomics = ATTRIBUTE(HOST_NATIVE_ATOMIC_SUPPORTED);
    gpu->host_reaches_managed = ATTRIBUTE(DIRECT_MANAGED_MEM_ACCESS_FROM_HOST);
    gpu->host_register = ATTRIBUTE(HOST_REGISTER_SUPPORTED);
    gpu->pools = ATTRIBUTE(MEMORY_POOLS_SUPPORTED);
    gpu->vmm = ATTRIBUTE(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED);
    gpu->host_vmm = attribute_or(0, device, ATTRIBUTE_HOST_NUMA_VMM);
    gpu->host_pools = attribute_or(0, device, ATTRIBUTE_HOST_NUMA_POOLS);
    gpu->managed_pools = CUDART_VERSION >= 13000 && gpu->driver_cuda >= 13000 && gpu->concurrent_managed;
    gpu->compression = ATTRIBUTE(GENERIC_COMPRESSION_SUPPORTED);
    gpu->batches = CUDART_VERSION >= 12080 && gpu->driver_cuda >= 12080;
    gpu->exclusive = ATTRIBUTE(COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT;
    gpu->ipc = ATTRIBUTE(IPC_EVENT_SUPPORTED) && !gpu->integrated;
    gpu->pool_ipc = ATTRIBUTE(MEMPOOL_SUPPORTED_HANDLE_TYPES) & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    gpu->vmm_ipc = ATTRIBUTE(HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED);
}

/* In nvidia-smi's spelling. */
static void name_uuid(const CUuuid *uuid, struct gpu *gpu)
{
    char *next = stpcpy(gpu->uuid, gpu->mig ? "MIG" : "GPU");

    for (size_t i = 0; i < sizeof uuid->bytes; i++)
        next += sprintf(next, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                        (unsigned char)uuid->bytes[i]);
}

static bool succeeds(struct gpu *gpu, const char *call, CUresult result)
{
    if (result != CUDA_SUCCESS)
        mark_unusable(gpu, call, driver_error_name(result));
    return result == CUDA_SUCCESS;
}

#define DRIVER_CALL(name, ...) succeeds(gpu, #name, driver->name(__VA_ARGS__))

static void identify_device(const struct driver *driver, struct gpu *gpu)
{
    CUdevice device, next;
    CUuuid uuid;

    if (!DRIVER_CALL(cuDeviceGet, &device, gpu->ordinal) ||
        !DRIVER_CALL(cuDeviceGetName, gpu->name, sizeof gpu->name, device) ||
        !DRIVER_CALL(cuDeviceGetPCIBusId, gpu->pci_address, sizeof gpu->pci_address, device) ||
        !DRIVER_CALL(cuDeviceGetUuid_v2, &uuid, device))
        return;
    if (gpu->count > 1 && driver->cuDeviceGet(&next, (gpu->ordinal + 1) % gpu->count) == CUDA_SUCCESS)
        driver->cuDeviceGetPCIBusId(gpu->next_pci_address, sizeof gpu->next_pci_address, next);
    gpu->mig = is_mig_name(gpu->name);
    name_uuid(&uuid, gpu);
    read_attributes(device, gpu);
    gpu->state = GPU_READY;
}

void gpu_identify(struct gpu_choice choice, struct gpu *gpu)
{
    const struct driver *driver = driver_open();

    *gpu = (struct gpu){.ordinal = choice.ordinal, .peer = -1, .host_numa_id = -1};
    file_field("/sys/module/nvidia/version", "", gpu->kernel_driver, sizeof gpu->kernel_driver);
    if (!driver) {
        gpu_mark_missing(gpu, "", "the CUDA driver, libcuda.so.1, cannot be loaded");
        return;
    }
    name_driver(driver, gpu);

    CUresult started = driver->cuInit(0);

    if (started == CUDA_ERROR_STUB_LIBRARY) {
        gpu->driver[0] = '\0';
        gpu_mark_missing(gpu, "", "libcuda.so.1 is the toolkit's stub");
        return;
    }
    if (started != CUDA_ERROR_NO_DEVICE &&
        !(succeeds(gpu, "cuInit", started) && DRIVER_CALL(cuDeviceGetCount, &gpu->count)))
        return;
    gpu->census.cuda_counted = !getenv("CUDA_VISIBLE_DEVICES");
    if (gpu->count == 0) {
        gpu_mark_missing(gpu, "", "the CUDA driver finds no device");
        return;
    }
    if (choice.wrap)
        gpu->ordinal %= gpu->count;
    identify_device(driver, gpu);
}

static void find_peer(struct gpu *gpu)
{
    for (int step = 1; step < gpu->count && gpu->peer < 0; step++) {
        int other = (gpu->ordinal + step) % gpu->count, reachable = 0;

        if (cudaDeviceCanAccessPeer(&reachable, gpu->ordinal, other) == cudaSuccess && reachable)
            gpu->peer = other;
    }
}

/* An idle card lowers its link and its clock, so both are read while it is busy, and given a moment to come up. */
static void describe_under_load(const struct nvml *nvml, struct gpu_tools *tools, struct gpu *gpu)
{
    enum { COPIES = 32 };
    size_t bytes = tools->scratch_bytes < 4 * MIB ? tools->scratch_bytes : 4 * MIB;
    double deadline = clock_seconds() + SECONDS_TO_WAKE;
    void *host;

    if (!nvml || cudaMallocHost(&host, bytes) != cudaSuccess) {
        cudaGetLastError();
        return;
    }
    for (bool again = true; again;) {
        for (int i = 0; i < COPIES; i++)
            cudaMemcpyAsync(host, (void *)tools->scratch, bytes, cudaMemcpyDeviceToHost, tools->stream);

        bool link_is_low = nvml_describe_link(nvml, gpu), kernel_ran = l2_displace(tools);
        double megahertz = nvml_sm_megahertz(nvml);
        bool clock_is_low = megahertz > 0 && megahertz < AWAKE_CLOCK_SHARE * gpu->sm_kilohertz / 1e3;

        gpu->loaded_sm_megahertz = fmax(gpu->loaded_sm_megahertz, megahertz);
        again = (link_is_low || clock_is_low) && kernel_ran && clock_seconds() < deadline;
    }
    cudaFreeHost(host);
}

/* The size of the context is known only on a card where nobody else can have allocated meanwhile. */
static void describe_context(const struct nvml *nvml, double used_before, struct gpu *gpu)
{
    CUmoduleLoadingMode mode;

    if (driver_open()->cuModuleGetLoadingMode(&mode) == CUDA_SUCCESS)
        SET_STRING(gpu->module_loading, mode == CU_MODULE_LAZY_LOADING ? "lazy" : "eager");
    if (nvml_is_alone(nvml, gpu))
        gpu->context_bytes = (size_t)fmax(0, (double)(gpu->memory_bytes - gpu->free_bytes) - used_before);
}

static void describe_with_context(const struct nvml *nvml, struct gpu *gpu)
{
    struct gpu_tools tools;
    double used_before = nvml_used_bytes(nvml);
    cudaError_t result = cudaSetDevice(gpu->ordinal);

    if (result == cudaSuccess)
        result = cudaMemGetInfo(&gpu->free_bytes, &gpu->memory_bytes);
    if (result != cudaSuccess) {
        mark_unusable(gpu, "creating a context", cudaGetErrorName(result));
        return;
    }
    describe_context(nvml, used_before, gpu);
    find_peer(gpu);
    if (!gpu_tools_open(&tools) || (!gpu->mig && !(l2_get_set_aside(&tools, &gpu->set_aside_default) &&
                                                   l2_set_aside_step(&tools, &gpu->set_aside_step))))
        mark_unusable(gpu, tools.failure, "");
    else
        describe_under_load(nvml, &tools, gpu);
    if (gpu->state == GPU_READY && !gpu->mig)
        gpu->l2_sides = count_sides(&tools);
    gpu_tools_close(&tools);
}

void gpu_describe(struct gpu *gpu)
{
    struct nvml *nvml = nvml_open(gpu);

    nvml_describe(nvml, gpu);
    if (nvml_is_confidential(nvml))
        mark_unusable(gpu, "confidential computing is on", "event times and pointer queries would mislead");
    else
        describe_with_context(nvml, gpu);
    nvml_describe_throttling(nvml, gpu);
    nvml_describe_nvlinks(nvml, gpu);
    nvml_close(nvml);
}

void gpu_watch(struct gpu *gpu)
{
    static struct nvml *nvml;

    if (!nvml)
        nvml = nvml_open(gpu);
    gpu->census.device_files = gpu_count_device_files();
    nvml_count_gpus(nvml, &gpu->census);
    nvml_describe_users(nvml, gpu);
    gpu->readings = nvml_read(nvml);
    gpu->lost = nvml_has_lost_gpu(nvml);
}
